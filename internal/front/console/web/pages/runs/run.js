// One run: where it stands on the left, and what is said in it on the right.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capital, duration, number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { button, tabs } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { icon } from "../../ui/icon.js";
import { backLink, page, sheet } from "../../ui/page.js";
import { badge, figures, loaded, masthead, notice, time } from "../../ui/parts.js";
import { answerForm, contextOf } from "../../ui/question.js";
import { act } from "../../ui/toast.js";
import { conversation, follow } from "./conversation.js";
import { retrospective, runDiff } from "./outcome.js";
import { steps } from "./steps.js";

/** @typedef {Output<"get_run">} Run */

/** @type {Record<Run["status"], [label: string, Tone, import("../../ui/icon.js").IconName]>} */
export const STATUS = {
  queued: ["Queued", "plain", "idle"],
  running: ["Running", "accent", "active"],
  waiting: ["Waiting for a person", "warn", "clock"],
  interrupted: ["Interrupted", "warn", "warn"],
  failed: ["Failed", "bad", "failed"],
  done: ["Done", "good", "done"],
  rejected: ["Rejected", "plain", "failed"],
  cancelled: ["Cancelled", "plain", "failed"],
};

/** @param {string} id @param {string} [tab] */
export function runPage(id, tab = "") {
  const reading = follow(id);
  const parts = tabs(
    "Parts of the run",
    Object.entries({ "": "Steps", diff: "Diff", retrospective: "Retrospective" }).map(([name, label]) => ({
      label,
      href: href(["runs", id, name]),
      current: name === tab,
    })),
  );
  const content = loaded(reading, (run) => {
    const over = ["done", "rejected", "cancelled"].includes(run.status);
    const part = tab === "diff" ? h(".stack", runDiff(id)) : tab === "retrospective" ? retrospective(run) : steps(run);
    return h(
      ".run",
      { key: id },
      sheet(id, backLink(href(["runs"])), head(run, over), cost(run), questions(run), h(".stack", parts, part)),
      conversation(run, over),
    );
  });
  return page("Runs", {}, content);
}

/** @param {Run} run @param {boolean} over */
function head({ id, task, status, reason, team, phase, branch, startedBy, startedAt }, over) {
  const [title, ...rest] = task.trim().split("\n");
  const cancel = () =>
    ask({
      title: "Cancel this run?",
      text: `It stops for good. Its work stays on the branch ${branch}.`,
      confirm: "Cancel the run",
      danger: true,
      run: () => call("cancel_run", { id }),
      done: "The run is cancelled.",
    });
  const resume = () => act(() => call("resume_run", { id }), "It goes on.");
  return [
    masthead(
      title,
      [
        badge(...STATUS[status]),
        h("span", `Team ${team}`),
        phase && h("span", `Phase ${phase}`),
        h("span", icon("branch"), branch),
        h("span", startedBy),
        time(startedAt),
      ],
      [
        (status === "failed" || status === "interrupted") && button("Resume", resume, { kind: "primary", needs: "review" }),
        h("a.button", { href: href(["traces", id]) }, icon("trace"), "Trace"),
        !over && button("Cancel", cancel, { kind: "quiet", needs: "review" }),
      ],
    ),
    rest.length > 0 && h("details", h("summary", "The whole task"), h("p.well", task)),
    reason && status !== "waiting" && notice(STATUS[status][1], capital(reason)),
  ];
}

/** @param {Run} run */
function cost({ cost, limits }) {
  return figures([
    [`Tokens, of ${number(limits.tokens)}`, cost.inputTokens + cost.outputTokens],
    [`Tool calls, of ${number(limits.toolCalls)}`, cost.toolCalls],
    [`Time, of ${duration(limits.seconds * 1000)}`, duration(cost.seconds * 1000)],
  ]);
}

/** @param {Run} run */
function questions(run) {
  return run.questions
    .filter((q) => q.status === "open")
    .map((q) =>
      h(".card.stack.run-question", { key: q.id }, h("h3", q.title), q.context && h("p.well", { tabindex: 0 }, contextOf(q)), answerForm(q)),
    );
}
