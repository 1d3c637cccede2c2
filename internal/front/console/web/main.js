import { refresh } from "./lib/data.js";
import { redraw, start } from "./lib/dom.js";
import { followLinks } from "./lib/router.js";
import { app, loadAhead } from "./shell/app.js";
import { listenToKeys } from "./shell/keys.js";
import { openPalette } from "./shell/palette.js";
import { useLink } from "./shell/signin.js";
import { applyTheme } from "./shell/theme.js";

applyTheme();
await useLink();
addEventListener("hashchange", async () => (await useLink()) && location.reload());
followLinks();
listenToKeys(openPalette);
start(document.getElementById("app") ?? document.body, app);
setInterval(redraw, 5000); // times such as "3m ago" move on
setInterval(() => {
  // No event tells that a session has expired, or that a run's process has gone.
  if (document.hidden) return;
  refresh("sessions");
  refresh("runs");
}, 30_000);
setTimeout(loadAhead, 1000); // once the first page has its data
