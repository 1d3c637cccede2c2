// What the guard told agents, month by month.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, count, number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { sheet } from "../../ui/page.js";
import { empty, figures, loaded, notice, section, table } from "../../ui/parts.js";

/** @typedef {Output<"get_alert_year">["months"][number]} Month */

const NAMES = "January February March April May June July August September October November December".split(" ");

/** @param {string} month as YYYY-MM */
const nameOf = (month) => `${NAMES[Number(month.slice(5)) - 1]} ${month.slice(0, 4)}`;

/** @param {string} asked */
export function alerts(asked) {
  return loaded(read("get_alert_year", {}, ["alerts"]), ({ months }) => {
    if (!asked && !months.some((m) => m.blocks + m.warnings)) {
      return empty(
        "rule",
        "No alerts in the last year",
        "Each write that the guard blocks or warns of is counted here, once an agent is wired.",
        "abumi setup",
      );
    }
    const month = asked || months.at(-1)?.month;
    return sheet("alerts", chart(months, month), loaded(read("get_alerts", { month }, ["alerts", "record"], { keep: true }), summary));
  });
}

/** @param {Month[]} months @param {string} [chosen] */
function chart(months, chosen) {
  const most = Math.max(1, ...months.map((m) => m.blocks + m.warnings));
  /** @param {string} kind @param {number} n */
  const bar = (kind, n) => n > 0 && h("span.chart-bar", { class: kind, style: { "--share": n / most } });
  /** @param {Month} m */
  const column = ({ month, blocks, warnings }) => {
    const label = `${nameOf(month)}: ${count(blocks, "block")} and ${count(warnings, "warning")}`;
    return h(
      "a.chart-month",
      {
        href: href(["decisions", "alerts", month]),
        title: label,
        "aria-current": month === chosen ? "true" : undefined,
        "data-row": true,
      },
      h("span.count", number(blocks + warnings)),
      bar("warnings", warnings),
      bar("blocks", blocks),
      h("span.chart-label", nameOf(month).slice(0, 3)),
      h("span.unseen", label),
    );
  };
  const legend = h(".meta", h("span", h("span.chart-key.blocks"), "Blocks"), h("span", h("span.chart-key.warnings"), "Warnings"));
  return h(".card.stack", h(".heading", h("h2.chart-title", "Alerts by month"), legend), h(".chart", months.map(column)));
}

/** @param {Output<"get_alerts">} month */
function summary({ month, blocks, warnings, resolvedAlone, personSteppedIn, mostFrequent, recommendations }) {
  const top = mostFrequent.map((v) => ({
    key: v.rule,
    cells: [
      v.rule.startsWith("[") ? v.rule : h("a", { href: href(["decisions", "rules", v.rule]) }, v.rule), // those in brackets are the guard's own
      ...[v.blocks, v.warnings, v.resolvedAlone, v.personSteppedIn].map(number),
    ],
  }));
  const advice = recommendations.map((r) => notice("info", h("strong", r.rule), `: ${capital(r.message)}.`));
  return [
    section(
      nameOf(month),
      figures([
        ["Blocks", blocks],
        ["Warnings", warnings],
        ["Resolved by the agent", resolvedAlone],
        ["A person stepped in", personSteppedIn],
      ]),
    ),
    top.length > 0 &&
      section("The top three", table("The top three", ["Rule", "Blocks", "Warnings", "Resolved by the agent", "A person stepped in"], top)),
    advice.length > 0 && section("Recommendations", advice),
  ];
}
