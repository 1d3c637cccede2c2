// The C4 diagram, with who is at work on it.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { go } from "../../lib/router.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { page } from "../../ui/page.js";
import { empty, loaded } from "../../ui/parts.js";
import { act } from "../../ui/toast.js";
import { attach, fit, resize, zoom } from "./camera.js";
import { drawShape } from "./diagram.js";
import { holders, labels, shown, switches } from "./overlays.js";
import { elementPanel, linkPanel } from "./panel.js";
import { into, request, TOP } from "./place.js";

/** @typedef {import("./diagram.js").Picture} Picture */
/** @typedef {import("./overlays.js").Session} Session */

/** The box that the picture on screen is focused on. A picture stays until the next is there, so this may lag the address. */
let around = "";

/** @param {Route} route */
export function view({ query }) {
  const asked = request();
  const reading = read("get_diagram", { ...asked, drift: shown().has("drift") }, ["record"], { keep: true });
  const sessions = read("list_work_sessions", { activeOnly: true }, ["sessions"]).data?.sessions ?? [];
  if (!reading.loading) around = asked.around ?? "";
  const content = loaded(reading, (picture) => {
    if (picture.boxes.length === 0)
      return empty("architecture", "No model yet", "Write the record from the code, and the diagram appears here.", "abumi init");
    const stay = (/** @type {Query} */ more) => into(picture.inside, { around, page: picture.page, ...more });
    const [from, to] = [query.get("from"), query.get("to")];
    // An element with no parts is opened for its files, so its panel is open too.
    const leaf = picture.path.length > 0 && !picture.drawing.some((shape) => shape.class === "frame");
    const selected = query.get("select") ?? (leaf && !from ? picture.inside : "");
    const close = leaf && selected === picture.inside ? up(picture) : stay({});
    return [
      h(".dg-stage", canvas(picture, sessions, selected, `${from} ${to}`, stay), footer(picture, stay)),
      from && to ? linkPanel(picture.inside, from, to, close) : selected && elementPanel(selected, sessions, picture.inside, close),
    ];
  });
  const picture = reading.data?.boxes.length ? reading.data : undefined;
  return page("Architecture", { tabs: picture && crumbs(picture), tools: picture && [switches(), exporter(picture)] }, content);
}

/** @param {Picture} picture */
const up = ({ path, inside }) => into(path.at(-2)?.id ?? TOP, { select: inside });

/** @param {Picture} picture */
function crumbs({ path }) {
  const steps = [{ id: TOP, title: "Context" }, ...path];
  const links = steps.map(({ id, title }, i) => [
    i > 0 && icon("right"),
    h("a", { href: into(id), "aria-current": i === path.length && "page", "aria-keyshortcuts": i === path.length - 1 ? "u" : undefined }, title),
  ]);
  return h("nav.dg-crumbs", { "aria-label": "Levels" }, links);
}

/** @param {Picture} picture @param {Session[]} sessions @param {string} selected @param {string} link @param {(query: Query) => string} stay */
function canvas(picture, sessions, selected, link, stay) {
  resize(picture);
  const on = shown();
  const shapes = picture.drawing.map((shape) => {
    const box = picture.boxes.find(({ id }) => id === shape.box);
    if (box) {
      const own = box.id === picture.inside;
      const worn = labels(box, own ? sessions.filter(({ leases }) => leases.includes(box.id)) : holders(sessions, box.id));
      const props = {
        class: [worn && "labelled"],
        "aria-current": box.id === selected ? "true" : undefined,
        "data-element": box.id,
        onclick: () => openOnSecondClick(box.id),
      };
      return drawShape(shape, { href: stay({ select: box.id }), props, extra: worn?.view, words: worn?.words });
    }
    const edge = picture.links.find(({ from, to }) => from === shape.from && to === shape.to);
    if (!edge) return drawShape(shape);
    const { from, to } = edge;
    const props = {
      class: [on.has("drift") && edge.drift > 0 && "drifting", (from === selected || to === selected) && "near"],
      "aria-current": `${from} ${to}` === link ? "true" : undefined,
    };
    return drawShape(shape, { href: stay({ from, to }), props });
  });
  return h(
    "svg.diagram.dg-canvas",
    {
      key: `${picture.inside} ${around} ${picture.page}`,
      class: [on.has("violations") && "judged", picture.boxes.some(({ id }) => id === selected) && selected !== picture.inside && "narrowed"],
      role: "group",
      tabindex: 0,
      "aria-label": "Diagram. The arrow keys pan it.",
      mount: attach,
    },
    h("g", shapes),
  );
}

/** The first click of two brings the panel, which may cover the box or move it, so the second counts wherever it lands. @param {string} id */
function openOnSecondClick(id) {
  const open = (/** @type {MouseEvent} */ event) => {
    if (event.detail !== 2) return;
    event.preventDefault();
    event.stopPropagation();
    go(into(id));
  };
  addEventListener("click", open, { capture: true, once: true });
}

/** @param {Picture} picture @param {(query: Query) => string} stay */
function footer({ inside, page, pages, folded, undrawn }, stay) {
  const left = [folded > 0 && count(folded, "box", "boxes"), undrawn > 0 && count(undrawn, "lighter relation")].filter(Boolean).join(" and ");
  const turn = (/** @type {string} */ label, /** @type {number} */ to, /** @type {string} */ key) =>
    h("a.button.quiet", { href: stay({ page: to }), "aria-keyshortcuts": key }, label);
  return h(
    ".dg-controls",
    h("p", left && `Folded: ${left}. `, !around && undrawn > 0 && "Focus a box to see all of its relations."),
    around && h("a.button", { href: into(inside, { select: around }), "aria-keyshortcuts": "a" }, "Show all"),
    page > 0 && turn("Previous", page - 1, "["),
    pages > 1 && h("span", `${page + 1} of ${pages}`),
    page + 1 < pages && turn("Next", page + 1, "]"),
    button("Zoom out", () => zoom(0.8), { kind: "quiet", icon: "minus", iconOnly: true, shortcut: "-" }),
    button("Fit", () => fit(), { kind: "quiet", shortcut: "0" }),
    button("Zoom in", () => zoom(1.25), { kind: "quiet", icon: "plus", iconOnly: true, shortcut: "+" }),
  );
}

/** @param {Picture} picture */
function exporter({ inside, page }) {
  const save = async () => {
    const { svg } = await call("export_diagram", { inside, page, around });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    link.download = `${inside === TOP ? "context" : inside}.svg`;
    link.click();
    URL.revokeObjectURL(link.href);
  };
  return button("SVG", () => act(save, "The view is saved as SVG."), { icon: "download", name: "Export as SVG" });
}
