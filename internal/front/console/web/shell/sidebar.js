// The navigation: a column beside the page, or on a phone a bar that opens over it.

import { projects, readInbox, whoami } from "../lib/account.js";
import { server } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { connection } from "../lib/live.js";
import { go, href, route } from "../lib/router.js";
import { PAGES } from "../pages/index.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icon.js";
import { act } from "../ui/toast.js";
import { openHelp } from "./keys.js";
import { openPalette } from "./palette.js";
import { signOut } from "./signin.js";
import { switchTheme } from "./theme.js";

let unfolded = false;

export function sidebar() {
  const toggle = () => {
    unfolded = !unfolded;
  };
  const fold = () => {
    unfolded = false;
  };
  return h(
    "header.sidebar",
    { class: [unfolded && "unfolded"] },
    h(
      ".brand",
      h("span.logo", icon("logo")),
      switcher(),
      h("button.button.quiet.square.menu", { type: "button", "aria-label": "Menu", "aria-expanded": unfolded, onclick: toggle }, icon("menu")),
    ),
    h(".drawer", { onclick: fold }, finder(), h("nav.pages", { "aria-label": "Pages" }, PAGES.map(pageLink)), foot()),
  );
}

function switcher() {
  const all = projects().data?.projects ?? [];
  if (all.length < 2) return h("strong", all[0]?.name ?? "abumi");
  return h(
    "select",
    {
      key: server.project,
      "aria-label": "Project",
      value: server.project,
      onchange: ({ target }) => go(href([route().page], { project: target.value })),
    },
    all.map((project) => h("option", { key: project.id, value: project.id }, project.name)),
  );
}

function finder() {
  return h("button.button.find", { type: "button", onclick: openPalette }, icon("search"), "Find…", h("kbd", "Ctrl K"));
}

/** @param {import("../pages/index.js").Page} page */
function pageLink(page) {
  const waiting = page.name === "inbox" && server.project ? readInbox().data?.total : 0;
  return h(
    "a",
    { href: href([page.name]), "aria-current": page.name === route().page && "page" },
    icon(page.icon),
    page.title,
    !!waiting && h("span.count", number(waiting)),
  );
}

function foot() {
  const me = whoami().data;
  const state = { connecting: "Connecting", live: "Live", lost: "Offline" }[connection.state];
  return h(
    ".foot",
    me && h(".me", h("span", me.owner), h("span.badge", me.scope)),
    h(
      ".actions",
      h("span.pulse", { class: connection.state }, server.project && state),
      button("Keyboard shortcuts", openHelp, { kind: "quiet", icon: "help", iconOnly: true, shortcut: "?" }),
      button("Switch the theme", switchTheme, { kind: "quiet", icon: "theme", iconOnly: true }),
      button("Sign out", () => act(signOut, "Signed out."), { kind: "quiet", icon: "leave", iconOnly: true }),
    ),
  );
}
