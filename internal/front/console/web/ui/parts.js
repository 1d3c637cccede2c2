// The small things that pages are made of.

import { h } from "../lib/dom.js";
import { ago, moment, number } from "../lib/format.js";
import { href } from "../lib/router.js";
import { copyButton } from "./controls.js";
import { icon } from "./icon.js";

/** @typedef {import("./icon.js").IconName} IconName */

/** @param {View} text @param {Tone} [tone] @param {IconName} [mark] */
export const badge = (text, tone = "plain", mark) => h("span.badge", { class: tone }, mark && icon(mark), text);

/** A mark whose tone repeats what its label says. @param {IconName} mark @param {Tone} tone @param {string} label */
export const toned = (mark, tone, label) => h("span.toned", { class: tone, role: "img", "aria-label": label, title: label }, icon(mark));

/** The top of a thing that is open. @param {View} title @param {View} meta @param {View} [actions] */
export const masthead = (title, meta, actions) => h("header.stack.tight", h("h2", title), h(".meta", meta), actions && h(".actions.spaced", actions));

/** @param {View[] | undefined} items */
export const bullets = (items = []) => (items.length > 1 ? h("ul", ...items.map((item) => h("li", item))) : items.length > 0 && h("p", items));

/** @param {string} at */
export const time = (at) => h("time", { datetime: at, title: moment(at) }, ago(at));

/** A link to an element on the diagram. @param {string} id */
export const elementLink = (id) => h("a.chip", { key: id, href: href(["architecture"], { select: id }), title: id }, icon("element"), h("span", id));

/** @param {Tone} tone @param {View[]} content */
export function notice(tone, ...content) {
  const mark = tone === "good" ? "done" : tone === "bad" || tone === "warn" ? "warn" : "help";
  return h(".notice", { class: tone, role: tone === "bad" ? "alert" : undefined }, icon(mark), h("div", content));
}

/** Text to copy, such as a command. @param {string} text */
export const snippet = (text) => h(".snippet", h("pre", text), copyButton(text));

/** What stands in an empty place, and says how to fill it. @param {IconName} mark @param {string} title @param {View} text @param {string} [command] */
export function empty(mark, title, text, command) {
  return h(".empty", icon(mark), h("h2", title), h("p", text), command && snippet(command));
}

/** @param {View} title @param {View[]} content */
export const section = (title, ...content) => h("section.section", h("h3", title), content);

/** Names and values. A pair without a value is left out. @param {Array<[string, View]>} pairs */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value || value === 0));
  return h(
    "dl.facts",
    given.map(([name, value]) => h("div", { key: name }, h("dt", name), h("dd", value))),
  );
}

/** A row of large figures. @param {Array<[string, number | string, Tone?]>} items */
export function figures(items) {
  return h(
    "dl.figures",
    items.map(([name, value, tone]) => h("div", { class: tone }, h("dt", name), h("dd", typeof value === "number" ? number(value) : value))),
  );
}

/** @param {string} label @param {string[]} heads @param {Array<{key: string, cells: View[]}>} rows */
export function table(label, heads, rows) {
  const head = heads.map((text) => h("th", { scope: "col" }, text || h("span.unseen", "Actions")));
  const body = rows.map(({ key, cells }) => h("tr", { key }, ...cells.map((cell) => h("td", cell))));
  return h("section.table", { tabindex: 0, "aria-label": label }, h("table", h("thead", h("tr", head)), h("tbody", body)));
}

/**
 * Shows a reading: its data, or why there is none.
 * @template Data
 * @param {Reading<Data>} reading @param {(data: Data) => View} view
 * @returns {View}
 */
export function loaded({ data, error }, view) {
  if (data) return view(data);
  if (error) return h(".padded", notice("bad", error.message));
  return h(".loading", { "aria-busy": true }, "Loading…");
}
