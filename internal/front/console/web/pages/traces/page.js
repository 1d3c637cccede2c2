// Traces: the list, and one with its breakdown, its tree and a span in full.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, count } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { matchesSearch, searchBox } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { backLink, page, paged, row, sheet, split } from "../../ui/page.js";
import { badge, empty, loaded, masthead, notice, section, time } from "../../ui/parts.js";
import { breakdown, span } from "./layers.js";
import { spanDetail } from "./span.js";
import { tree } from "./tree.js";

/** @typedef {Output<"list_traces">["traces"][number]} Summary */

/** @param {Route} route */
export function view({ path: [id], query }) {
  if (!id)
    return page("Traces", { tools: searchBox("Filter traces") }, split(loaded(read("list_traces", { limit: 200 }, ["traces"]), list), undefined));
  const content = loaded(read("get_trace", { id }, ["traces"]), (trace) => {
    const asked = trace.spans.find((s) => s.id === query.get("span"));
    const chosen = asked ?? trace.spans[0];
    const left = sheet(
      id,
      backLink(href(["traces"])),
      head(trace),
      section("Where the time went", breakdown(trace.breakdown)),
      tree(trace, chosen),
      !!trace.leftOut && notice("plain", `${count(trace.leftOut, "later span")} count in the breakdown, and are not drawn.`),
    );
    return h(".trace", { class: [asked && "open"] }, left, chosen && spanDetail(id, chosen, !!asked));
  });
  return page("Traces", {}, content);
}

/** @param {Output<"list_traces">} listing */
function list({ traces }) {
  if (!traces.length)
    return empty("trace", "No traces yet", "Each work session and each team run is one trace. Wire an agent, and give it a task.", "abumi setup");
  const shown = traces.filter((t) => matchesSearch(t.id, t.traceId, t.title, t.agent, t.kind));
  return shown.length ? paged(shown, 50, (part) => part.map(line)) : empty("search", "No trace fits", "Try other words.");
}

/** @param {Summary} trace */
function marks({ open, errors }) {
  return [open && badge("Open", "accent"), errors > 0 && badge(`${errors} failed or refused`, "bad")];
}

/** @param {Summary} trace */
function measures({ kind, agent, spanCount, inputTokens, outputTokens }) {
  const tokens = inputTokens + outputTokens;
  return [capital(kind), agent, count(spanCount, "span"), tokens > 0 && count(tokens, "token")].map((text) => text && h("span", text));
}

/** @param {Summary} trace */
function line(trace) {
  return row({
    key: trace.id,
    href: href(["traces", trace.id]),
    lead: icon(trace.kind === "run" ? "run" : trace.kind === "session" ? "fleet" : "trace"),
    title: trace.title,
    meta: measures(trace),
    end: [h("span.trace-marks", marks(trace)), h("span.trace-figure", span(trace.micros)), h("span.trace-figure", time(trace.start))],
  });
}

/** @param {Summary} trace */
function head(trace) {
  const source = trace.kind !== "calls" && h("a", { href: href([trace.kind === "run" ? "runs" : "fleet", trace.id]) }, `Open the ${trace.kind}`);
  return masthead(trace.title, [marks(trace), measures(trace), h("span", span(trace.micros)), time(trace.start), source]);
}
