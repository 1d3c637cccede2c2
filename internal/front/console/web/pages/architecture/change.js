// What a change request does to the picture.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { section } from "../../ui/parts.js";
import { still } from "./diagram.js";

/** Nothing, for a request that changes no box and no link. @param {string} id of an open request @returns {View} */
export function changeDiagram(id) {
  const { data } = read("compare_diagrams", { id }, ["record"]);
  if (!data?.differs) return undefined;
  const side = (/** @type {string} */ label, /** @type {typeof data.before} */ picture) =>
    h("figure", h("figcaption", label), picture.boxes.length > 0 && still(picture, `The model ${label.toLowerCase()} the change`));
  const style = { "--before": `${data.before.width + 40}fr`, "--after": `${data.after.width + 40}fr` }; // so that both have about one scale
  return section(
    "Diagram",
    h(
      ".dg-compare",
      { class: [data.before.width + data.after.width > 1100 && "stacked"], style },
      side("Before", data.before),
      side("After", data.after),
    ),
  );
}
