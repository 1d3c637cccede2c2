// What a run has made, and what it says about its own harness.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { diff } from "../../ui/code.js";
import { icon } from "../../ui/icon.js";
import { bullets, facts, figures, loaded, notice, section, table } from "../../ui/parts.js";

/** @param {string} id */
export function runDiff(id) {
  const afterAll = Number.MAX_SAFE_INTEGER; // none of the conversation is wanted
  return loaded(read("get_run", { id, diff: true, after: afterAll }, ["runs"]), (run) => {
    if (!run.diff?.patch) return h("p.well.soft", "No file has changed.");
    return [run.diff.cut && notice("warn", `This is only the start. The whole diff is on the branch ${run.branch}.`), diff(run.diff.patch)];
  });
}

/** @param {Output<"get_run">} run */
export function retrospective({ retrospective: { gates, loops, escalations, flags }, conclusions, memories, questions }) {
  const caught = gates.map((g) => ({ key: `${g.step} ${g.check}`, cells: [g.step, g.check, g.runs, g.caught] }));
  const asked = escalations.map(({ step, cause, questionId }) => {
    const question = questions.find((q) => q.id === questionId);
    return {
      key: questionId,
      cells: [step ?? "The whole", capital(cause.replaceAll("-", " ")), question?.title, question?.answer?.option ?? question?.status],
    };
  });
  return h(
    ".stack.wide",
    flags.map((flag) => notice("info", flag)),
    figures([
      ["Own fixes (A)", loops.a],
      ["Peer reviews (B)", loops.b],
      ["Sent back (C)", loops.c],
      ["Escalations", escalations.length],
    ]),
    caught.length > 0 && section("What the gates caught", table("Gates", ["Step", "Check", "Ran", "Caught"], caught)),
    asked.length > 0 && section("Escalations", table("Escalations", ["Step", "Cause", "Question", "Answer"], asked)),
    conclusions.length > 0 && section("Conclusions", conclusions.map(conclusion)),
    memories.length > 0 &&
      section(
        "Candidates for memory",
        h(".actions", ...memories.map((id) => h("a.chip", { href: href(["memory", id]) }, icon("memory"), h("span", id)))),
      ),
  );
}

/** @param {Output<"get_run">["conclusions"][number]} c */
function conclusion(c) {
  return h(
    ".card.stack.tight",
    h("strong", c.conclusion),
    facts([
      ["Reasons", bullets(c.reasons)],
      ["Objections", bullets(c.objections)],
      ["Turned down", bullets(c.rejectedOptions)],
      ["Open points", bullets(c.openPoints)],
    ]),
  );
}
