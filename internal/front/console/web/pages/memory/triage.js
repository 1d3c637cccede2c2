// The trays, the memories in one, and the one that is open.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, number } from "../../lib/format.js";
import { here } from "../../lib/router.js";
import { icon } from "../../ui/icon.js";
import { offset, pager, split } from "../../ui/page.js";
import { empty, loaded } from "../../ui/parts.js";
import { memoryDetail } from "./detail.js";
import { KINDS } from "./forms.js";
import { memoryRow } from "./trust.js";

/** @typedef {NonNullable<Input<"browse_memories">["tray"]>} Tray */

const ROWS = 50;

/** @type {Array<[heading: string, trays: Array<[Tray, label: string]>]>} */
const RAIL = [
  ["", [["all", "All"]]],
  [
    "Needs a person",
    [
      ["review", "To review"],
      ["ignored", "Ignored"],
      ["stale", "Stale"],
    ],
  ],
  ["Kinds", KINDS.map((kind) => [kind, `${capital(kind)}s`])],
  [
    "Standing",
    [
      ["verified", "Verified"],
      ["past", "Out of search"],
    ],
  ],
];

/** @param {Route} route */
export function triage({ path: [id], query }) {
  const tray = RAIL.flatMap(([, trays]) => trays).find(([name]) => name === query.get("tray"))?.[0] ?? "all";
  const input = { tray, query: query.get("q") ?? "", element: query.get("element") ?? "", from: offset(), limit: ROWS };
  const browsed = read("browse_memories", input, ["memory", "record"], { keep: true });
  const list = loaded(browsed, ({ memories, total, notice, counts, counting }) => [
    input.element &&
      h(
        "p.memory-note",
        "On ",
        h("a.chip", { href: here({ element: undefined, from: undefined }), title: "Show all" }, h("span", input.element), icon("close")),
      ),
    notice && h("p.memory-note", capital(notice)),
    memories.map((slip) => memoryRow(slip, here({}, [slip.id]), slip.id === id)),
    !memories.length && !counting && none(input, !counts.all),
    pager(total, ROWS),
  ]);
  const open = id ? { key: id, back: here({}, []), view: memoryDetail(id) } : undefined;
  return h(
    ".memory",
    { class: [open && "open"], "aria-busy": browsed.loading },
    rail(tray, browsed.data),
    split(list, open, undefined, `${tray} ${input.from}`),
  );
}

/** @param {Tray} current @param {Output<"browse_memories">} [browsed] */
function rail(current, browsed) {
  /** @param {[Tray, string]} tray */
  const link = ([name, label]) =>
    h(
      "a",
      { href: here({ tray: name === "all" ? undefined : name, from: undefined }, []), "aria-current": name === current && "page" },
      label,
      h("span.count", browsed && number(browsed.counts[name] ?? 0)),
    );
  return h(
    "nav.memory-rail",
    { "aria-label": "Trays" },
    RAIL.map(([heading, trays]) => [heading && h("h2", heading), trays.map(link)]),
    browsed?.counting && h("p.count", "Counting…"),
  );
}

/** @param {{tray: Tray, query: string}} input @param {boolean} noneAtAll */
function none({ tray, query }, noneAtAll) {
  if (query)
    return empty(
      "search",
      "Nothing matches",
      tray === "past" ? "What has left search is listed, and not searched." : "Try other words, or another tray.",
    );
  if (!noneAtAll) return empty("done", "This tray is empty", "Memories arrive here as agents use them, and as the code changes under them.");
  return empty(
    "memory",
    "Nothing is remembered yet",
    "Agents leave memories when they finish. Press Write to add your own, or from a terminal:",
    'abumi remember "THE FACT"',
  );
}
