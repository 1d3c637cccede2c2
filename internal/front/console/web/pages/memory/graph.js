// The graph of [[links]] and supersessions.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { here } from "../../lib/router.js";
import { icon } from "../../ui/icon.js";
import { sheet } from "../../ui/page.js";
import { empty, loaded } from "../../ui/parts.js";
import { addressOf } from "../../ui/prose.js";
import { layOut } from "./layout.js";

/** @typedef {Output<"get_memory_web">} Web */
/** @typedef {import("./layout.js").Place} Place */

const BOX = { width: 184, height: 30 };
const STEP = { x: 236, y: 40 };
/** Room at the right for an edge within the last column. */
const MARGIN = 30;

/** @param {Web["edges"][number]} edge */
const endOf = (edge) => (edge.to === "memory" ? `${edge.id}` : `${edge.to} ${edge.id ?? edge.target}`);

/** @param {Route} route */
export function linkGraph({ query }) {
  const around = query.get("around") ?? "";
  return loaded(read("get_memory_web", { around }, ["memory", "record"]), (web) => {
    if (!web.edges.length)
      return empty("branch", "No links yet", "Write [[Name]] in a memory to link it to another memory's title, an element or an ADR.");
    const parts = layOut(
      web.edges.map((edge) => [edge.from, endOf(edge)]),
      around,
    );
    const scope = around ? "The nearest links." : "The newest links. Open a memory to see those around it.";
    return sheet(
      around,
      h(
        ".heading.map-legend",
        h("p.count.lines", "An arrow is a link. A dashed one points at the memory that was superseded. ", web.partial && scope),
        around && h("a.button", { href: here({ around: undefined }) }, "Show all"),
      ),
      h(".web", ...parts.map((places) => part(web, places, around))),
    );
  });
}

/** @param {Web} web @param {Map<string, Place>} places @param {string} around */
function part(web, places, around) {
  const all = [...places.values()];
  const width = Math.max(...all.map((p) => p.column)) * STEP.x + BOX.width + MARGIN;
  const height = Math.max(...all.map((p) => p.row)) * STEP.y + BOX.height;
  const arrows = web.edges.map((edge) => {
    const [from, to] = [places.get(edge.from), places.get(endOf(edge))];
    return from && to && arrow(from, to, !!edge.supersedes);
  });
  const nodes = [...places].map(([id, place]) => node(web, id, place, id === around));
  return h(".web-part", { key: [...places.keys()][0] }, h(".web-plane", h("svg", { width, height, "aria-hidden": true }, arrows), nodes));
}

/** @param {Place} from @param {Place} to @param {boolean} dashed */
function arrow(from, to, dashed) {
  const forward = to.column > from.column;
  const x1 = from.column * STEP.x + (to.column < from.column ? 0 : BOX.width);
  const x2 = to.column * STEP.x + (forward ? 0 : BOX.width);
  const y1 = from.row * STEP.y + BOX.height / 2;
  const y2 = to.row * STEP.y + BOX.height / 2;
  const bend = to.column === from.column ? x1 + MARGIN : (x1 + x2) / 2;
  const barb = forward ? -6 : 6;
  return [
    h("path", { d: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2 + barb} ${y2}`, class: [dashed && "dashed"] }),
    h("path.head", { d: `M${x2} ${y2}l${barb} -3v6z` }),
  ];
}

/** @param {Web} web @param {string} id @param {Place} place @param {boolean} current */
function node(web, id, { column, row }, current) {
  const slip = web.memories.find((memory) => memory.id === id);
  const target = web.edges.find((edge) => endOf(edge) === id) ?? { to: "memory", id, target: id };
  const label = slip ? slip.title || slip.opening || "Erased" : target.target;
  const address = addressOf(target);
  const mark = target.to === "element" ? "element" : target.to === "adr" ? "decision" : address ? "memory" : "plus";
  return h(
    address ? "a.web-node" : "span.web-node",
    {
      key: id,
      href: address,
      title: address ? label : `${label}: nothing has this name yet`,
      "data-row": !!address,
      class: [`to-${target.to}`, slip?.trust === "past" && "past", current && "current"],
      style: { left: `${column * STEP.x}px`, top: `${row * STEP.y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` },
    },
    icon(mark),
    h("span.row-title", label),
  );
}
