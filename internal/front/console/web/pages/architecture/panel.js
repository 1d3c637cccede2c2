// The side panel: what stands behind the box or the link that is selected.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { icon } from "../../ui/icon.js";
import { row } from "../../ui/page.js";
import { badge, elementLink, facts, loaded, section } from "../../ui/parts.js";
import { heartbeat } from "../fleet/session.js";
import { memoryRow } from "../memory/trust.js";
import { revealSelected } from "./camera.js";
import { holders } from "./overlays.js";
import { into } from "./place.js";

/** @typedef {import("./overlays.js").Session} Session */

const MOST_SESSIONS = 10;

/** @param {string} key @param {string} close @param {View} content */
function panel(key, close, content) {
  const shut = h("a.button.quiet.square.dg-close", { href: close, "aria-label": "Close the panel", "aria-keyshortcuts": "Escape" }, icon("close"));
  return h("aside.dg-panel", { key, tabindex: 0, "aria-label": "Details", mount: revealSelected }, shut, h(".stack", content));
}

/** A section of rows, or nothing. @param {string} title @param {View[]} rows @param {number} [total] */
function list(title, rows, total = rows.length) {
  const more = total > rows.length && h("p.count", `The first ${number(rows.length)}.`);
  return total > 0 && section([title, " ", h("span.count", number(total))], h(".rows", rows), more);
}

/** @param {Session} session @param {string} id */
function lease(session, id) {
  const others = session.leases.filter((held) => held !== id);
  return h(
    ".dg-lease",
    { key: session.id },
    h(".heading", h("a.row-title", { href: href(["fleet", session.id]) }, session.agentName), heartbeat(session)),
    h("p", session.task),
    h(".actions", session.exclusive && badge("Exclusive", "accent", "lock"), others.length > 0 && h("span.count", "Holds"), others.map(elementLink)),
  );
}

/** @param {string} id */
function memories(id) {
  const { data } = read("browse_memories", { element: id, limit: 5 }, ["memory"]);
  const rows = (data?.memories ?? []).map((m) => memoryRow(m, href(["memory", m.id]), false));
  const all = h("a", { href: href(["memory"], { element: id }) }, "All memories of this element");
  return data && section("Memories", rows.length > 0 ? [h(".rows", rows), all] : h("p.count", "Nothing has been written about it yet."));
}

/** @param {Output<"describe_element">} element */
function files(element) {
  const names = element.files.map((file) => h("code.dg-entry", file));
  return list("Files", names, element.fileCount);
}

/** @param {string} id @param {Session[]} sessions @param {string} inside the view that it is selected in @param {string} close */
export function elementPanel(id, sessions, inside, close) {
  const held = holders(sessions, id);
  const leases = held.slice(0, MOST_SESSIONS).map((session) => lease(session, id));
  /** @param {Output<"describe_element">["uses"]} ends */
  const neighbours = (ends) =>
    ends.map((end) =>
      row({
        key: end.id,
        href: href(["architecture"], { select: end.id }),
        title: end.title,
        end: end.imports ? count(end.imports, "import") : "declared",
      }),
    );
  const content = loaded(read("describe_element", { element: id }, ["record"]), (e) => [
    h("header", h("h2", e.title), h("p.meta", h("code", e.id))),
    e.description && h("p", e.description),
    id !== inside &&
      h(
        ".actions",
        h("a.button", { href: into(id), "aria-keyshortcuts": "o" }, icon("element"), e.children ? `Open its ${count(e.children, "part")}` : "Open"),
        h("a.button", { href: into(inside, { around: id, select: id }), "aria-keyshortcuts": "f" }, icon("search"), "Focus"),
      ),
    facts([
      ["Kind", e.kind],
      ["Technology", e.technology],
      ["Owners", e.owners.join(", ")],
      ["Tags", e.tags.join(", ")],
      ["Code", e.code.map((glob) => h("code", glob))],
    ]),
    list("At work here", leases, held.length),
    id === inside && files(e),
    list(
      "Violations",
      e.findings.map((f) => place(f, f.message, [f.rule])),
      e.violations,
    ),
    list(
      "Decisions",
      e.decisions.map((d) => row({ key: d.path, href: href(["decisions", "adr", d.path]), title: d.title, meta: h("span", d.id) })),
    ),
    list(
      "Rules",
      e.rules.map((r) =>
        row({ key: r.name, href: href(["decisions", "rules", r.name]), title: r.name, meta: h("span", r.statement), end: r.severity }),
      ),
    ),
    list("Used by", neighbours(e.dependents)),
    list("Uses", neighbours(e.uses)),
    memories(id),
    id !== inside && files(e),
  ]);
  return panel(id, close, content);
}

/** @param {{file: string, line: number}} at @param {string} text @param {string[]} rules those that it breaks */
function place({ file, line }, text, rules) {
  const broken = rules.map((rule) => h("a", { href: href(["decisions", "rules", rule]) }, badge(rule, "bad", "warn")));
  return h(".dg-entry", h("code", `${file}:${line}`), h("span.count", text), broken.length > 0 && h(".actions", broken));
}

/** @param {string} inside @param {string} from @param {string} to @param {string} close */
export function linkPanel(inside, from, to, close) {
  const content = loaded(read("list_imports", { inside, from, to }, ["record"]), (link) => [
    h("header", h("h2", `${link.from.title} uses ${link.to.title}`)),
    h(".actions", elementLink(from), icon("right"), elementLink(to)),
    link.count === 0 && h("p", "No import bears this out: the model alone says so."),
    link.declared.length === 0 && h("p", "The model does not declare this use."),
    list(
      "Imports",
      link.imports.map((i) => place(i, i.import, i.rules)),
      link.count,
    ),
    list(
      "Declared",
      link.declared.map((use) => h(".dg-entry", use)),
    ),
  ]);
  return panel(`${from} ${to}`, close, content);
}
