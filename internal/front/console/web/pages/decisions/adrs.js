// The ADRs, and one of them rendered.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { here, href } from "../../lib/router.js";
import { matchesSearch } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { paged, row, split } from "../../ui/page.js";
import { badge, elementLink, empty, facts, loaded, masthead, notice, toned } from "../../ui/parts.js";
import { prose } from "../../ui/prose.js";

/** @typedef {Output<"list_decisions">["decisions"][number]} Decision */

/** @type {Record<Decision["status"], [import("../../ui/icon.js").IconName, Tone]>} */
const STATUS = {
  accepted: ["done", "good"],
  proposed: ["clock", "info"],
  rejected: ["failed", "bad"],
  deprecated: ["minus", "plain"],
  superseded: ["loop", "plain"],
};

/** Finds a decision by its id, its path or its number, as a rule may cite it. @param {Decision[]} all @param {string} ref */
function find(all, ref) {
  const numberOf = (/** @type {string} */ id) => Number(/^(?:adr\W?)?(\d+)$/i.exec(id)?.[1]);
  return all.find((d) => d.id === ref) ?? all.find((d) => d.path === ref) ?? all.find((d) => numberOf(d.id) === numberOf(ref));
}

/** @param {string} ref */
export function decisions(ref) {
  return loaded(read("list_decisions", {}, ["record"]), ({ decisions: all }) => {
    const [first] = all;
    if (!first)
      return empty(
        "decision",
        "No decisions yet",
        "ADRs stay where your team keeps them, such as docs/adr. Draft the first:",
        'abumi adr new "TITLE"',
      );
    const chosen = ref ? find(all, ref) : first;
    const line = (/** @type {Decision} */ d) =>
      row({
        key: `${d.path} ${d.id}`,
        href: here({}, ["adr", find(all, d.id) === d ? d.id : d.path]),
        current: d === chosen,
        lead: toned(...STATUS[d.status], d.status),
        title: d.title,
        meta: [h("span", d.id), h("span", d.supersededBy ? `Superseded by ${d.supersededBy.join(", ")}` : capital(d.status))],
        end: d.date,
      });
    const shown = all.filter((d) => matchesSearch(d.id, d.title, d.status));
    const list = shown.length ? paged(shown, 100, (part) => part.map(line)) : empty("search", "No decision fits", "Try other words.");
    const view = chosen ? decision(chosen, all) : notice("bad", `No decision is called ${ref}.`);
    return split(list, { key: ref, back: ref ? here({}, []) : undefined, view });
  });
}

/** @param {Decision} d @param {Decision[]} all */
function decision(d, all) {
  const [mark, tone] = STATUS[d.status];
  /** @param {{id: string, path: string}} other */
  const link = ({ id, path }) => {
    const title = all.find((other) => other.id === id && other.path === path)?.title;
    if (!title) return h("span.chip", id);
    return h("a.chip", { href: href(["decisions", "adr", find(all, id)?.path === path ? id : path]) }, icon("decision"), h("span", `${id} ${title}`));
  };
  return [
    masthead(d.title, [badge(capital(d.status), tone, mark), h("span", d.id), d.date && h("span", d.date), h("span", d.path)]),
    loaded(read("get_decision", { id: d.id, path: d.path }, ["record"]), (full) => [
      d.status !== "accepted" && notice("plain", "This decision binds nobody. Only an accepted one does."),
      h(
        ".decision-ties",
        facts([
          ["Superseded by", full.supersededBy.map(link)],
          ["Supersedes", full.supersedes.map(link)],
          ["Amended by", full.amendedBy.map(link)],
          ["Amends", full.amends.map(link)],
          ["Enforced by", full.rules.map((name) => h("a.chip", { href: href(["decisions", "rules", name]) }, icon("rule"), h("span", name)))],
          ["Elements", d.elements?.map(elementLink)],
        ]),
      ),
      prose(full.body),
    ]),
  ];
}
