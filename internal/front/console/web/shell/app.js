// The whole view: who is there, which project, and which page.

import { projects, whoami } from "../lib/account.js";
import { server } from "../lib/api.js";
import { beginFrame } from "../lib/data.js";
import { h, redraw } from "../lib/dom.js";
import { connection, follow } from "../lib/live.js";
import { go, here, route } from "../lib/router.js";
import { PAGES } from "../pages/index.js";
import { button } from "../ui/controls.js";
import { dialogs } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { page } from "../ui/page.js";
import { empty, loaded } from "../ui/parts.js";
import { toasts } from "../ui/toast.js";
import { sidebar } from "./sidebar.js";
import { signInForm } from "./signin.js";

const LAST_PROJECT = "abumi.project";

/** @type {Map<string, (route: Route) => View>} */
const views = new Map();

/** @returns {View} */
export function app() {
  beginFrame();
  if (server.signedOut) {
    follow("");
    return [signInForm(), toasts()];
  }
  const known = projects();
  if (known.data) choose(known.data.projects);
  const now = route();
  const content = loaded(whoami(), () => loaded(known, ({ projects }) => pageView(now, projects.length)));
  const skip = () => document.querySelector("main")?.focus();
  return h(
    ".app",
    h("button.button.skip", { type: "button", onclick: skip }, "Skip to the page"),
    sidebar(),
    h("main", { key: `${server.project} ${now.page}`, tabindex: -1 }, content),
    h("div", { role: "alert" }, connection.state === "lost" && h(".toast.warn.offline", icon("warn"), "Connection lost. Trying again…")),
    dialogs(),
    toasts(),
  );
}

/** Settles which project the address means. Among several, it is made to say so. @param {Array<{id: string, name: string}>} all */
function choose(all) {
  const asked = route().query.get("project");
  const find = (/** @type {string | null} */ ref) => all.find((p) => p.id === ref) ?? all.find((p) => p.name === ref);
  const chosen = asked ? find(asked) : (find(localStorage.getItem(LAST_PROJECT)) ?? all[0]);
  if (chosen && chosen.id !== server.project) localStorage.setItem(LAST_PROJECT, chosen.id);
  if (chosen && !asked && all.length > 1) go(here({ project: chosen.id }), { replace: true });
  server.project = chosen?.id ?? "";
  follow(server.project);
  const title = [PAGES.find((p) => p.name === route().page)?.title, chosen?.name, "abumi"].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
}

/** @param {Route} now @param {number} projectCount @returns {View} */
function pageView(now, projectCount) {
  const entry = PAGES.find((p) => p.name === now.page);
  if (!entry) return page("Not found", {}, empty("search", "There is no such page", "Choose one from the navigation."));
  if (!server.project && entry.name !== "settings") {
    return page(
      entry.title,
      {},
      projectCount > 0
        ? empty("lock", "No such project", [
            "It was removed, or your key does not reach it. ",
            h("a", { href: `/${entry.name}` }, "Open another"),
            ".",
          ])
        : empty("architecture", "No projects yet", "Add a repository under Settings, or from a terminal:", "abumi project add URL"),
    );
  }
  if (!views.has(entry.name)) load(entry);
  return views.get(entry.name)?.(now);
}

/** Fetches the code of the other pages, one by one, so that a first move to one waits only for its data. */
export async function loadAhead() {
  for (const entry of PAGES) {
    if (connection.state === "live" && !views.has(entry.name)) await load(entry); // a browser never retries a module that failed
  }
}

/** @param {import("../pages/index.js").Page} entry */
async function load(entry) {
  views.set(entry.name, () => loaded({ loading: true }, () => undefined));
  const reload = button("Reload", () => location.reload());
  const failed = () => page(entry.title, {}, empty("warn", "This page did not load", ["The server is away, or has a newer console. ", reload]));
  const { view } = await entry.load().catch(() => ({ view: failed }));
  views.set(entry.name, view);
  redraw();
}
