// A question for a person, which the inbox and a run both show.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { button, field, submitOnChord, valuesOf } from "./controls.js";
import { act } from "./toast.js";

/** @typedef {Output<"get_inbox">["questions"][number]} Question */

/** What a person needs to know, less the patch of a merge, which the console shows as a diff. @param {Question} question */
export const contextOf = ({ kind, context = "" }) => (kind === "merge" ? context.split("\n\ndiff --git ")[0] : context);

/** The form that settles a question. No option is chosen beforehand. @param {Question} question @param {() => void} [settled] */
export function answerForm({ id, options }, settled) {
  /** @type {Props["onsubmit"]} */
  const onsubmit = (event) => {
    event.preventDefault();
    const value = valuesOf(event.target);
    act(() => call("answer_question", { id, option: value("option"), note: value("note") }).then(settled), "Answered.");
  };
  const choices = options.map(({ name, meaning }) =>
    h(
      "label.option",
      h("input", { type: "radio", name: "option", value: name, required: true }),
      h("strong", capital(name)),
      h("span.soft", meaning),
    ),
  );
  return h(
    "form.stack",
    { key: id, onsubmit, onkeydown: submitOnChord },
    h(".rows", { role: "radiogroup", "aria-label": "Your answer" }, choices),
    field("Note", { name: "note", rows: 2, placeholder: "What the agents should know about it" }),
    h(".actions", button("Answer", "submit", { kind: "primary", needs: "review" })),
  );
}
