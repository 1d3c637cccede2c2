// What is said in a run, and the box to steer it.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { button, submitOnChord, valuesOf } from "../../ui/controls.js";
import { badge, time } from "../../ui/parts.js";
import { act } from "../../ui/toast.js";

/** @typedef {Output<"get_run">} Run */
/** @typedef {Run["conversation"][number]} Entry */

/** How many more entries each press shows. */
const STRIDE = 150;

/**
 * The run that is followed. A long conversation comes in parts, and the full ones are kept here.
 * @type {{id: string, after: number, earlier: Entry[], first?: number, last?: Run}}
 */
let followed = { id: "", after: 0, earlier: [] };

/** Reads a run with the whole of its conversation. @param {string} id @returns {Reading<Run>} */
export function follow(id) {
  if (id !== followed.id) followed = { id, after: 0, earlier: [] };
  const reading = read("get_run", { id, after: followed.after }, ["runs", "questions"]);
  const run = reading.data;
  if (run?.more) {
    followed.earlier.push(...run.conversation);
    followed.after = run.cursor;
    return follow(id);
  }
  if (run) followed.last = { ...run, conversation: [...followed.earlier, ...run.conversation] };
  return reading.error && !run ? reading : { ...reading, data: followed.last };
}

/** Keeps the newest entry in sight, unless the reader has scrolled away from it. @param {HTMLElement} log */
function stickToEnd(log) {
  let height = 0;
  const watcher = new ResizeObserver(() => {
    if (log.scrollTop + log.clientHeight >= height - 40) log.scrollTop = log.scrollHeight;
    height = log.scrollHeight;
  });
  watcher.observe(log.firstElementChild ?? log);
  return () => watcher.disconnect();
}

/** @param {Run} run @param {boolean} over */
export function conversation(run, over) {
  followed.first ??= Math.max(0, run.conversation.length - STRIDE);
  const { first } = followed;
  const more = () => {
    followed.first = Math.max(0, first - STRIDE);
  };
  const entries = [first > 0 && button(`Show earlier (${count(first, "entry", "entries")})`, more), run.conversation.slice(first).map(entry)];
  return h(
    "section.talk",
    { "aria-label": "Conversation" },
    h("h2.group", "Conversation"),
    h(
      ".talk-log",
      { role: "log", tabindex: 0, mount: stickToEnd },
      h(".stack.tight", entries, !run.conversation.length && h("p.soft", "Nothing has been said yet.")),
    ),
    !over && steering(run),
  );
}

/** @param {Entry} entry */
function entry({ seq, at, kind, from, to, step, subject, text }) {
  if (kind === "activity" || kind === "gate" || kind === "notice") {
    return h(
      "p.talk-aside",
      { key: seq, class: [kind === "activity" && "activity"] },
      h("strong", kind === "gate" ? `Gate ${step ?? ""}` : from),
      " ",
      text,
    );
  }
  const label = { kickoff: "Kick-off", steering: "Steering", question: "Question", answer: "Answer", message: undefined }[kind];
  return h(
    ".talk-message",
    { key: seq, class: kind },
    h(".meta", h("strong", from ?? "Run"), to && h("span", `to ${to}`), label && badge(label), step && h("span", step), time(at)),
    subject && h("strong", subject),
    h("p.lines", text.trim()),
  );
}

/** @param {Run} run */
function steering({ id, steps }) {
  /** @type {Props["onsubmit"]} */
  const onsubmit = (event) => {
    event.preventDefault();
    const value = valuesOf(event.target);
    act(() => call("steer_run", { id, message: value("message"), to: value("to") }).then(() => event.target.reset()), "Sent.");
  };
  const agents = [...new Set(steps.map((step) => step.agent))].filter(Boolean);
  return h(
    "form.stack.tight",
    { onsubmit, onkeydown: submitOnChord },
    h("textarea", {
      name: "message",
      rows: 2,
      required: true,
      placeholder: "Tell the agents something new…",
      "aria-label": "Steer the run",
      "aria-keyshortcuts": "s",
    }),
    h(
      ".heading",
      h(
        "select",
        { name: "to", "aria-label": "To whom" },
        h("option", { value: "" }, "To all"),
        ...agents.map((name) => h("option", { value: name }, `To ${name}`)),
      ),
      button("Send", "submit", { needs: "review" }),
    ),
  );
}
