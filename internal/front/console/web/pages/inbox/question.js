// A question, and a recommendation of the guard's.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { go, href } from "../../lib/router.js";
import { button } from "../../ui/controls.js";
import { badge, bullets, masthead, section, time } from "../../ui/parts.js";
import { answerForm, contextOf } from "../../ui/question.js";
import { act } from "../../ui/toast.js";
import { runDiff } from "../runs/outcome.js";

/** @typedef {import("../../ui/question.js").Question} Question */

/** @type {Record<Question["kind"], {plural: string, mark: import("../../ui/icon.js").IconName, tone: Tone}>} */
export const QUESTIONS = {
  escalation: { plural: "Escalations", mark: "warn", tone: "warn" },
  policy: { plural: "Policy questions", mark: "lock", tone: "warn" },
  gate: { plural: "Gates", mark: "help", tone: "info" },
  merge: { plural: "Merges", mark: "run", tone: "accent" },
};

/** @param {Question} question */
export function questionDetail(question) {
  const { kind, title, asker, askedAt, context, runId } = question;
  const { mark, tone } = QUESTIONS[kind];
  return [
    masthead(title, [
      badge(capital(kind), tone, mark),
      h("span", asker),
      time(askedAt),
      runId && h("a", { href: href(["runs", runId]) }, "Open the run"),
    ]),
    context && section("Context", h("p.well", contextOf(question))),
    runId && (kind === "merge" || kind === "gate") && section("The work", runDiff(runId)),
    section("Your answer", answerForm(question)),
  ];
}

/** @param {string} rule @param {Output<"get_inbox">["recommendations"]} advice */
export function recommendationDetail(rule, advice) {
  const draft = async () => {
    const { drafts = [] } = await call("propose_from_alerts", {});
    const own = drafts.find((d) => d.changeRequest?.operations.some((edit) => edit.rule === rule))?.changeRequest;
    if (own) go(href(["inbox", "change", own.id]));
  };
  return [
    masthead(
      `Tighten ${rule}`,
      [
        badge("Recommendation", "info", "rule"),
        h("a", { href: href(["decisions", "rules", rule]) }, "The rule"),
        h("a", { href: href(["decisions", "alerts"]) }, "The month's alerts"),
      ],
      button("Draft the change", () => act(draft, "Drafted."), { kind: "primary", needs: "write", shortcut: "a" }),
    ),
    section("Agents kept breaking it this month", bullets(advice.map(({ message }) => `${capital(message)}.`))),
    h("p.soft", "Each of this month's recommendations becomes a change request, which you then approve or reject. Nothing binds until then."),
  ];
}
