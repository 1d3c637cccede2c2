// A run's steps, each with its gate, its loops and what reviewers said.

import { h } from "../../lib/dom.js";
import { capital, count } from "../../lib/format.js";
import { badge, toned } from "../../ui/parts.js";

/** @typedef {Output<"get_run">["steps"][number]} Step */

/** @type {Record<Step["stage"], string>} */
const STAGES = {
  pending: "Not begun",
  debate: "Debating",
  work: "Working",
  gate: "At its gate",
  review: "In peer review",
  confirm: "With the inspector",
  triage: "With the inspector",
  report: "With the producer",
  join: "Joining the branch",
  inspect: "With the inspector",
  decide: "With the producer",
  offer: "Offered for merge",
  merge: "Merging",
  close: "Closing",
  done: "Done",
};

const WHOLE = "Review of the whole, and merge";

/** @type {Record<Step["gate"][number]["result"], [import("../../ui/icon.js").IconName, Tone]>} */
const RESULTS = {
  pending: ["idle", "plain"],
  passed: ["done", "good"],
  failed: ["failed", "bad"],
  unreadable: ["help", "bad"],
  accepted: ["done", "warn"],
};

/** @type {Record<string, Tone>} */
const SEVERITIES = { block: "bad", warn: "warn", suggest: "plain" };

/** @param {Output<"get_run">} run */
export function steps({ steps, whole, status }) {
  const begun = steps.every((s) => s.stage === "done");
  const last = { ...whole, id: WHOLE, stage: begun ? whole.stage : "pending" };
  return h("ol.steps", ...[...steps, last].map((s) => step(s, status === "running")));
}

/** @param {Step} step @param {boolean} running */
function mark({ stage, blocked, questionId }, running) {
  if (stage === "done") return toned("done", "good", "done");
  if (questionId) return toned("clock", "warn", "waits for a person");
  if (blocked) return toned("failed", "bad", "blocked");
  return stage === "pending" ? toned("idle", "plain", "not begun") : toned("active", running ? "accent" : "plain", "under way");
}

/** @param {Step} step @param {boolean} running */
function step(step, running) {
  const { id, agent, task, needs, stage, blocked, gate, remarks, loops, cost, output } = step;
  const tokens = cost.inputTokens + cost.outputTokens;
  const rounds = [
    loops.a && `A: ${count(loops.a, "own fix", "own fixes")}`,
    loops.b && `B: ${count(loops.b, "peer review")}`,
    loops.c && (id === WHOLE ? `C: ${count(loops.c, "review")}` : `C: sent back ${count(loops.c, "time")}`),
  ];
  return h(
    "li",
    { key: id },
    mark(step, running),
    h(
      ".stack.tight",
      h(
        ".heading",
        h(
          ".actions",
          h("h3", id),
          h("span.soft", agent),
          blocked && badge("Blocked", "bad"),
          ...rounds.map((text) => !!text && badge(text, "plain", "loop")),
        ),
        h("span.count", STAGES[stage]),
      ),
      task && h("p.soft.step-task", task),
      gate.length > 0 && h(".rows", gate.map(check)),
      remarks.map(({ by, severity, text }) =>
        h("p.lines", badge(severity.toUpperCase(), SEVERITIES[severity]), " ", h("span.soft", `${by}: `), text),
      ),
      output && h("details", h("summary", "Output"), h("p.well", output)),
      h(
        ".meta",
        needs.length > 0 && h("span", `After ${needs.join(", ")}`),
        tokens > 0 && h("span", `${count(tokens, "token")}, ${count(cost.toolCalls, "tool call")}`),
      ),
    ),
  );
}

/** @param {Step["gate"][number]} check */
function check({ check, kind, result, detail, failures }) {
  const outcome = `${capital(result)}${failures && result === "passed" ? ` after ${count(failures, "failure")}` : ""}`;
  return h(
    ".step-check",
    toned(...RESULTS[result], result),
    h("div", check, h("span.count", ` ${kind}`), detail && h("details", h("summary", "Detail"), h("pre.well", detail))),
    h("span.count", outcome),
  );
}
