// The command palette: pages and commands at once, and whatever the server finds.

import { server } from "../lib/api.js";
import { read } from "../lib/data.js";
import { h, redraw } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { PAGES } from "../pages/index.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { openHelp } from "./keys.js";
import { switchTheme } from "./theme.js";

/** @typedef {{icon: import("../ui/icon.js").IconName, title: string, detail?: string, kind: string, run: () => void}} Choice */

const state = { typed: "", asked: "", chosen: 0, timer: 0, entered: false };

export function openPalette() {
  Object.assign(state, { typed: "", asked: "", chosen: 0, entered: false });
  openDialog("Find anything", view, "palette");
}

/** @returns {Choice[]} */
function commands() {
  /** @param {Choice["icon"]} icon @param {string} title @param {string[]} path @returns {Choice} */
  const place = (icon, title, ...path) => ({ icon, title, kind: "page", run: () => go(href(path)) });
  return [
    ...PAGES.map((page) => place(page.icon, page.title, page.name)),
    place("memory", "Knowledge map", "memory", "map"),
    place("rule", "Rules", "decisions", "rules"),
    place("warn", "Alerts", "decisions", "alerts"),
    place("plus", "Connect an agent", "settings", "connect"),
    { icon: "theme", title: "Switch the theme", kind: "command", run: switchTheme },
    { icon: "help", title: "Keyboard shortcuts", kind: "command", run: openHelp },
  ];
}

/** @param {Output<"find_anything">["hits"][number]} hit @returns {Choice} */
function choiceOf({ kind, id, title, detail }) {
  const address = {
    element: href(["architecture"], { select: id }),
    decision: href(["decisions", "adr", id]),
    rule: href(["decisions", "rules", id]),
    run: href(["runs", id]),
    memory: href(["memory", id]),
  }[kind];
  return { icon: kind, title, detail, kind, run: () => go(address) };
}

/** @param {Choice | undefined} choice */
function pick(choice) {
  if (!choice) return;
  closeDialog();
  choice.run();
}

/** @param {string} text */
function type(text) {
  Object.assign(state, { typed: text.trim(), chosen: 0, entered: false });
  clearTimeout(state.timer);
  state.timer = setTimeout(() => {
    state.asked = state.typed;
    redraw();
  }, 80);
}

/** @param {KeyboardEvent} event @param {number} count */
function steer(event, count) {
  if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") state.entered = true;
  else state.chosen = (state.chosen + count + (event.key === "ArrowDown" ? 1 : -1)) % Math.max(count, 1);
  document.getElementById(`choice-${state.chosen}`)?.scrollIntoView({ block: "nearest" });
}

function view() {
  const found = state.typed && state.asked && server.project ? read("find_anything", { query: state.asked }, [], { keep: true }) : undefined;
  const own = commands().filter((command) => command.title.toLowerCase().includes(state.typed.toLowerCase()));
  const choices = [...own, ...(found?.data?.hits ?? []).map(choiceOf)];
  const waiting = state.typed !== state.asked || !!found?.loading;
  // Enter that comes before the answer means the answer's first hit, not the last question's.
  if (state.entered && (!waiting || own[state.chosen])) {
    state.entered = false;
    queueMicrotask(() => pick(choices[state.chosen]));
  }
  return [
    h(
      ".palette-box",
      icon("search"),
      h("input", {
        role: "combobox",
        placeholder: "Find an element, decision, rule, memory or run…",
        "aria-label": "Find anything",
        "aria-expanded": choices.length > 0,
        "aria-controls": "choices",
        "aria-activedescendant": choices[state.chosen] && `choice-${state.chosen}`,
        oninput: ({ target }) => type(target.value),
        onkeydown: (event) => steer(event, choices.length),
      }),
    ),
    h(
      ".palette-choices",
      { id: "choices", role: "listbox", "aria-label": "Results", "aria-busy": waiting, hidden: !choices.length },
      choices.map(option),
    ),
    !choices.length && h("p.padded.soft", found?.error?.message ?? (waiting ? "Searching…" : "Nothing has that name.")),
  ];
}

/** @param {Choice} choice @param {number} i */
function option(choice, i) {
  return h(
    "div",
    { id: `choice-${i}`, role: "option", "aria-selected": i === state.chosen, onclick: () => pick(choice) },
    icon(choice.icon),
    h("span.row-title", choice.title),
    h("span.palette-detail", choice.detail !== choice.title && choice.detail),
    h("span.count", choice.kind),
  );
}
