// The picture that the server laid out, as elements.

import { h } from "../../lib/dom.js";

/** @typedef {Output<"get_diagram">} Picture */
/** @typedef {Picture["drawing"][number]} Shape */
/** @typedef {{href?: string, props?: Props, extra?: View, words?: string}} Dress what the page adds to a shape */

/** @param {Shape} shape @param {Dress} [dress] */
export function drawShape(shape, { href, props, extra, words } = {}) {
  const line = shape.from && shape.marks[0];
  return h(
    href ? "a" : "g",
    { key: `${shape.box} ${shape.from} ${shape.to}`, href, ...props, class: [shape.class, props?.class].flat() },
    h("title", [shape.title, words].filter(Boolean).join(". ")),
    href && line && h("path.reach", { d: line.attributes.d }),
    shape.marks.map((mark) => h(mark.tag, { ...mark.attributes, class: mark.attributes.class && `dg-${mark.attributes.class}` }, mark.text)),
    extra,
  );
}

/** A picture that fits its place, and is only looked at. @param {Picture} picture @param {string} label */
export function still(picture, label) {
  const { width, height, drawing } = picture;
  const shapes = drawing.map((shape) => drawShape(shape));
  return h("svg.diagram.still", { role: "img", "aria-label": label, viewBox: `0 0 ${width} ${height}`, width, height }, shapes);
}
