// The frames of a page.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { here, route } from "../lib/router.js";
import { icon } from "./icon.js";

/** A page's bar, and under it the content, which fills the rest. @param {string} title @param {{tabs?: View, tools?: View}} bar @param {View[]} content */
export function page(title, { tabs, tools }, ...content) {
  return [h("header.bar", h("h1", title), tabs, h(".tools", tools)), h(".content", content)];
}

/** Content that scrolls as one sheet. A new key starts it at the top. @param {string} key @param {View[]} content */
export const sheet = (key, ...content) => h(".sheet", { key, tabindex: 0 }, h(".stack.wide", content));

/**
 * A list beside the thing that is open. A phone shows one or the other.
 * @param {View} list
 * @param {{key: string, back?: string, view: View} | undefined} open without a way back, it is shown only where there is room for both
 * @param {View} [otherwise] what stands beside the list while nothing is open
 * @param {string | number} [listKey] a new one starts the list at the top
 */
export function split(list, open, otherwise, listKey = offset()) {
  return h(
    ".split",
    { class: [!!open?.back && "open", !open && !otherwise && "single"] },
    h(".list", { key: listKey }, list),
    open
      ? h("article.detail", { key: open.key, tabindex: 0 }, h(".stack.wide", open.back && backLink(open.back), open.view))
      : otherwise && h(".detail", otherwise),
  );
}

/** @param {string} href */
export const backLink = (href) =>
  h("a.button.quiet.back", { href, "aria-label": "Back", "aria-keyshortcuts": "Escape" }, icon("left"), h("span", "Back"), icon("close"));

/**
 * A line of a list, which j and k reach.
 * @param {{key: string, href: string, current?: boolean, lead?: View, title: View, meta?: View, end?: View, spine?: Tone}} line
 */
export function row({ key, href, current, lead, title, meta, end, spine }) {
  return h(
    "a.row",
    { key, href, "data-row": true, "aria-current": current ? "true" : undefined, class: spine && `spine ${spine}` },
    lead,
    h(".row-text", h(".row-title", title), meta && h(".meta", meta)),
    end && h(".row-end", end),
  );
}

/** @param {string} label @param {number} n */
export const groupHead = (label, n) => h("h2.group", { key: label }, label, h("span.count", number(n)));

/** Where a long list starts, by the address. */
export const offset = () => Math.max(0, Math.floor(Number(route().query.get("from"))) || 0);

/** Links to the parts of a long list before and after this one. @param {number} total @param {number} size @param {number} [from] */
export function pager(total, size, from = offset()) {
  if (total <= size && from === 0) return undefined;
  /** @param {string} label @param {number} to @param {string} key */
  const link = (label, to, key) => h("a.button", { href: here({ from: to }), "aria-keyshortcuts": key }, label);
  return h(
    "nav.pager",
    { "aria-label": "Parts of the list" },
    h("span", `${number(Math.min(from + 1, total))}–${number(Math.min(from + size, total))} of ${number(total)}`),
    from > 0 && link("Previous", Math.max(0, from - size), "["),
    from + size < total && link("Next", from + size, "]"),
  );
}

/**
 * Shows one part of a list that is all here.
 * @template Item
 * @param {Item[]} items @param {number} size @param {(part: Item[]) => View} view
 */
export function paged(items, size, view) {
  const from = offset() < items.length ? offset() : 0;
  return [view(items.slice(from, from + size)), pager(items.length, size, from)];
}
