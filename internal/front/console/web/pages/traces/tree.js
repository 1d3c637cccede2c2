// The spans as a tree, each with its bar on the timeline.

import { h } from "../../lib/dom.js";
import { here } from "../../lib/router.js";
import { icon } from "../../ui/icon.js";
import { paged } from "../../ui/page.js";
import { toned } from "../../ui/parts.js";
import { span, tint } from "./layers.js";
import { timeline } from "./timeline.js";

/** @typedef {Output<"get_trace">["spans"][number]} Span */

const ROWS = 200;

/** The ids of the spans whose insides are hidden. @type {Set<string>} */
const folded = new Set();

/** @param {Output<"get_trace">} trace @param {Span} [chosen] */
export function tree(trace, chosen) {
  const { spans, micros } = trace;
  const { at, shortened } = timeline(trace);
  const parents = new Set(spans.map((s) => s.parent));
  let hiddenBelow = Infinity;
  const shown = spans.filter((s) => {
    if (s.depth > hiddenBelow) return false;
    hiddenBelow = folded.has(s.id) ? s.depth : Infinity;
    return true;
  });
  const scale = h(
    ".span-scale",
    h("span", "Span"),
    h("span"),
    h("span.span-ticks", h("span", "0"), h("span", shortened ? "waits are shortened" : span(micros / 2)), h("span", span(micros))),
  );
  const lines = (/** @type {Span[]} */ part) => h(".rows", scale, ...part.map((s) => line(s, at, parents.has(s.id), s === chosen)));
  return h(".stack.tight", paged(shown, ROWS, lines));
}

/** @param {Span} s @param {(micros: number) => number} at @param {boolean} isParent @param {boolean} current */
function line(s, at, isParent, current) {
  const open = !folded.has(s.id);
  const toggle = () => (open ? folded.add(s.id) : folded.delete(s.id));
  /** @param {KeyboardEvent} event */
  const onkeydown = ({ key }) => isParent && key === (open ? "ArrowLeft" : "ArrowRight") && toggle();
  const fold = h(
    "button",
    { type: "button", tabindex: -1, "aria-label": `Spans inside ${s.name}`, "aria-expanded": open, onclick: toggle },
    icon(open ? "down" : "right"),
  );
  return h(
    ".span",
    { key: s.id, class: [current && "current"], style: { ...tint(s.layer), "--depth": Math.min(s.depth, 10) } },
    h(
      ".span-name",
      isParent ? fold : h("span.span-leaf", h("span.layer-key")),
      h(
        "a",
        { href: here({ span: s.id }), title: `${s.name} (${s.layer})`, "data-row": true, "aria-current": current ? "true" : undefined, onkeydown },
        s.name,
      ),
      s.status === "error" && toned("failed", "bad", "failed or refused"),
      s.status === "open" && toned("clock", "accent", "still open"),
      s.status === "unanswered" && toned("help", "warn", "never answered"),
    ),
    h("span.count", span(s.micros)),
    h(".span-track", h("span", { style: { "--from": at(s.offsetMicros), "--length": at(s.offsetMicros + s.micros) - at(s.offsetMicros) } })),
  );
}
