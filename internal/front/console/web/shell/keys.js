// The keyboard. A control names its own key in aria-keyshortcuts, and this presses it.

import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { PAGES } from "../pages/index.js";
import { button } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";

/** When g was pressed. */
let leader = -Infinity;

/** @param {string} selector */
const visible = (selector) => [...document.querySelectorAll(selector)].flatMap((e) => (e instanceof HTMLElement && e.checkVisibility() ? [e] : []));

/** @param {() => void} openPalette */
export function listenToKeys(openPalette) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.altKey) return;
    const chord = event.ctrlKey || event.metaKey;
    if (chord && event.key === "k") {
      event.preventDefault();
      openPalette();
    }
    if (chord || document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLElement && event.target.matches("input, textarea, select")) {
      if (event.key === "Escape") event.target.blur();
    } else if (press(event.key, event.timeStamp)) event.preventDefault();
  });
}

/** Reports whether the key meant something. @param {string} key @param {number} at */
function press(key, at) {
  const page = at - leader < 1500 && PAGES.find((p) => p.key === key);
  leader = key === "g" ? at : -Infinity;
  if (page) go(href([page.name]));
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else {
    const control = visible("[aria-keyshortcuts]").find((e) => e.getAttribute("aria-keyshortcuts") === key);
    if (!control) return false;
    control.focus();
    control.click();
  }
  return true;
}

/** Moves along a list. If one of its lines is open, so is the next. @param {number} by */
function step(by) {
  const rows = visible("[data-row]");
  const open = rows.findIndex((row) => row.hasAttribute("aria-current"));
  const focused = rows.findIndex((row) => row.contains(document.activeElement));
  const from = focused >= 0 ? focused : open;
  const next = rows[from < 0 ? 0 : from + by];
  next?.focus();
  if (open >= 0) next?.click();
}

export function openHelp() {
  const own = visible("main [aria-keyshortcuts]").map((e) => [
    e.getAttribute("aria-label") ?? e.textContent ?? "",
    e.getAttribute("aria-keyshortcuts") ?? "",
  ]);
  const everywhere = [
    ["Find anything", "Ctrl K"],
    ["Next in a list", "j"],
    ["Previous in a list", "k"],
    ["Open", "Enter"],
    ["Send a form", "Ctrl Enter"],
    ["This help", "?"],
  ];
  const pages = PAGES.map((page) => [page.title, `g ${page.key}`]);
  openDialog(
    "Keyboard shortcuts",
    () => [
      h(".heading", h("h2", "Keyboard shortcuts"), button("Close", closeDialog, { kind: "quiet", icon: "close", iconOnly: true })),
      h(".shortcuts", group("Everywhere", everywhere), group("Go to", pages), own.length > 0 && group("On this page", own)),
    ],
    "help",
  );
}

/** @param {string} title @param {string[][]} shortcuts */
function group(title, shortcuts) {
  const lines = shortcuts.map(([label, keys = ""]) => h("div", h("dt", label), h("dd", ...keys.split(" ").map((key) => h("kbd", key)))));
  return h("section.section", h("h3", title), h("dl", lines));
}
