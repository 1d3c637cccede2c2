// Each rule, with its findings and its baseline.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { here, href } from "../../lib/router.js";
import { findings, severity } from "../../ui/code.js";
import { matchesSearch } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { paged, row, split } from "../../ui/page.js";
import { badge, empty, facts, loaded, masthead, notice, section, table, toned } from "../../ui/parts.js";

/** @typedef {Output<"list_rules">["rules"][number]} Rule */
/** @typedef {Output<"get_rule_verdicts">} Verdicts */

/** @param {Verdicts} verdicts @param {string} name */
const verdictOf = ({ rules }, name) =>
  (Object.hasOwn(rules, name) && rules[name]) || { findings: [], findingCount: 0, baseline: [], baselineCount: 0 };

/** @param {string} name */
export function rules(name) {
  const verdicts = read("get_rule_verdicts", {}, ["record", "alerts"]);
  return loaded(read("list_rules", {}, ["record"]), ({ rules: all }) => {
    if (!all.length)
      return empty("rule", "No rules yet", "Write them in .abumi/rules.yaml, and the guard holds every agent to them. Then try them:", "abumi check");
    const chosen = name ? all.find((rule) => rule.name === name) : all[0];
    const shown = all.filter((rule) => matchesSearch(rule.name, rule.statement, rule.severity));
    const lines = (/** @type {Rule[]} */ part) => part.map((rule) => line(rule, rule === chosen, verdicts.data));
    const list = shown.length ? paged(shown, 100, lines) : empty("search", "No rule fits", "Try other words.");
    const view = chosen ? detail(chosen, verdicts) : notice("bad", `No rule is called ${name}.`);
    return split(list, { key: name, back: name ? here({}, ["rules"]) : undefined, view });
  });
}

/** @param {Rule} rule @param {boolean} current @param {Verdicts} [verdicts] */
function line(rule, current, verdicts) {
  const verdict = verdicts && verdictOf(verdicts, rule.name);
  const broken = !!verdict?.findingCount;
  const standing = verdict && [
    broken ? count(verdict.findingCount, "finding") : "No findings",
    !!verdict.baselineCount && ` · ${number(verdict.baselineCount)} in the baseline`,
  ];
  return row({
    key: rule.name,
    href: here({}, ["rules", rule.name]),
    current,
    lead: !verdict ? icon("idle") : broken ? toned("failed", "bad", "broken") : toned("done", "good", "kept"),
    title: rule.name,
    meta: h("span", standing ?? "Checking…"),
    end: severity(rule.severity),
  });
}

/** @param {Rule} rule @param {Reading<Verdicts>} verdicts */
function detail(rule, verdicts) {
  /** @param {string} title @param {number} shown @param {number} total */
  const heading = (title, shown, total) => [title, h("span.count", shown < total ? `the first ${shown} of ${number(total)}` : total)];
  return [
    masthead(rule.name, severity(rule.severity)),
    facts([
      ["Rule", rule.statement],
      ["Fix", rule.fix],
      ["Why", rule.adr && h("a.chip", { href: href(["decisions", "adr", rule.adr]) }, icon("decision"), h("span", rule.adr))],
    ]),
    loaded(verdicts, (all) => {
      const v = verdictOf(all, rule.name);
      const excused = v.baseline.map(({ where, subject, fixed }) => ({
        key: `${where} ${subject}`,
        cells: [h("code", where), h("code", subject), fixed ? badge("Fixed", "good", "check") : badge("Excused")],
      }));
      return [
        section(
          heading("Findings", v.findings.length, v.findingCount),
          v.findingCount ? findings(v.findings) : notice("good", "Nothing new breaks this rule."),
        ),
        section(
          heading("Baseline", v.baseline.length, v.baselineCount),
          excused.length
            ? table("Baseline", ["Where", "What", "State"], excused)
            : h("p.soft", "No old violation is excused. ", h("code", "abumi baseline create"), " accepts those there are."),
        ),
      ];
    }),
  ];
}
