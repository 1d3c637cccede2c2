// The knowledge map: where something is known, how fresh it is, and where nothing is.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { here, href } from "../../lib/router.js";
import { matchesSearch, tabs } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { paged, sheet } from "../../ui/page.js";
import { empty, figures, loaded, section } from "../../ui/parts.js";

/** @typedef {Output<"get_memory_coverage">["cells"][number]} Cell */

const CELLS = 180;

/** @param {Cell} cell */
const isBlank = (cell) => !cell.memories && !cell.inside;

/** @param {Route} route */
export function knowledgeMap({ query }) {
  const blankOnly = query.get("show") === "empty";
  return loaded(read("get_memory_coverage", {}, ["memory", "record"]), ({ cells, project, counting }) => {
    if (!cells.length)
      return empty("architecture", "The map needs a model", "It has a cell for each element. Write the model from the code:", "abumi init");
    const blank = cells.filter(isBlank);
    const shown = (blankOnly ? blank : cells).filter((cell) => matchesSearch(cell.id, cell.name));
    const filters = tabs("Cells", [
      { label: "All", href: here({ show: undefined, from: undefined }), current: !blankOnly },
      { label: "Nothing known", href: here({ show: "empty", from: undefined }), current: blankOnly },
    ]);
    return sheet(
      `${query.get("from")}`,
      figures([
        ["With memories", cells.length - blank.length],
        ["Nothing known", blank.length],
        ["With suspect memories", cells.filter((cell) => cell.suspect).length],
        ["On the whole project", project],
      ]),
      h(
        ".heading.map-legend",
        filters,
        h("p.count", counting ? "Counting…" : "A deeper cell holds more. Its bar is the share that is fresh or verified."),
      ),
      shown.length ? paged(shown, CELLS, groups) : h("p.well.soft", "No element fits."),
    );
  });
}

/** @param {Cell[]} cells */
function groups(cells) {
  const parent = (/** @type {Cell} */ { id, gone }) =>
    gone ? "No longer in the model" : id.slice(0, Math.max(0, id.lastIndexOf("."))) || "Top level";
  return [...Map.groupBy(cells, parent)].map(([name, inside]) => section(name, h(".map-cells", inside.map(cell))));
}

/** @param {Cell} cell */
function cell({ id, name, memories, inside, fresh = 0, suspect, gone }) {
  const share = Math.round((100 * fresh) / Math.max(memories, 1));
  const known = memories ? `${count(memories, "memory", "memories")} · ${share}% fresh` : inside ? `${number(inside)} in its parts` : "Nothing known";
  return h(
    "a.map-cell",
    {
      key: id,
      href: href(["memory"], { element: id }),
      title: id,
      "data-row": true,
      class: [!memories && !inside && "blank"],
      style: { "--depth": `${Math.min(24, Math.round(6 * Math.log2(1 + memories)))}%`, "--fresh": `${share}%` },
    },
    h(
      ".heading",
      h("span.row-title", name === id && !gone ? id.slice(id.lastIndexOf(".") + 1) : name),
      !!suspect && h("span.map-suspect", icon("warn"), suspect, h("span.unseen", " suspect")),
    ),
    h("span.map-known", known),
    memories > 0 && h("span.map-fresh"),
  );
}
