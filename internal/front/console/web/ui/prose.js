// Markdown, from the tree that the server makes of it. No text is ever parsed here.

import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";

/** @typedef {Output<"get_decision">["body"][number]} Part */

/** @type {Partial<Record<Part["kind"], string>>} */
const TAGS = {
  break: "br",
  code: "code",
  emphasis: "em",
  strong: "strong",
  struck: "del",
  paragraph: "p",
  quote: "blockquote",
  bullets: "ul",
  item: "li",
  listing: "pre",
  rule: "hr",
  row: "tr",
};

/** @param {Part[]} parts */
export function prose(parts) {
  let next = 0;
  /** @param {number} depth @param {Part} [parent] @returns {View[]} */
  const level = (depth, parent) => {
    /** @type {View[]} */
    const views = [];
    for (let part = parts[next]; part && part.depth >= depth; part = parts[next]) {
      next++;
      views.push(element(part, [part.text, level(part.depth + 1, part)], parent));
    }
    return views;
  };
  return h(".prose", level(0));
}

/** @param {Part} part @param {View} inside @param {Part} [parent] @returns {View} */
function element(part, inside, parent) {
  switch (part.kind) {
    case "heading":
      return h((part.number ?? 1) <= 2 ? "h3" : "h4", inside);
    case "numbers":
      return h("ol", { start: part.number ?? 0 }, inside);
    case "table":
      return h(".table", { tabindex: 0 }, h("table", inside));
    case "head":
      return h("tr", inside);
    case "cell":
      return h(parent?.kind === "head" ? "th" : "td", inside);
    case "link":
      return link(part, inside);
    default: {
      const tag = TAGS[part.kind];
      return tag ? h(tag, inside) : inside;
    }
  }
}

/** Returns where in the console a link leads, if anywhere. @param {{to?: string, id?: string}} target */
export function addressOf({ to, id }) {
  if (to === "memory") return href(["memory", id]);
  if (to === "element") return href(["architecture"], { select: id });
  return to === "adr" ? href(["decisions", "adr", id]) : undefined;
}

/** @param {Part} part @param {View} inside */
function link(part, inside) {
  if (part.to === "web") return h("a", { href: part.id, title: part.id, target: "_blank", rel: "noopener noreferrer" }, inside);
  if (part.to === "pending") return h("span.pending", { title: "Nothing has this name yet" }, inside);
  const address = addressOf(part);
  return address ? h("a", { href: address }, inside) : inside;
}
