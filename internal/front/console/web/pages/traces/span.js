// One span, with what went in and what came out.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, number } from "../../lib/format.js";
import { here } from "../../lib/router.js";
import { icon } from "../../ui/icon.js";
import { badge, facts, loaded, masthead, notice, section, snippet, time } from "../../ui/parts.js";
import { span } from "./layers.js";

/** @typedef {import("./tree.js").Span} Span */

/** @type {Record<Span["status"], [string, Tone]>} */
const STATUS = { ok: ["OK", "good"], error: ["Failed or refused", "bad"], open: ["Still open", "accent"], unanswered: ["Never answered", "warn"] };

/** @param {string} id the trace's @param {Span} s @param {boolean} asked it was chosen, and is not just the first */
export function spanDetail(id, s, asked) {
  const texts = loaded(read("get_trace", { id, texts: true }, ["traces"]), ({ spans }) => {
    const { input, output, error, attributes = {} } = spans.find((other) => other.id === s.id) ?? s;
    const named = Object.entries(attributes);
    return [
      error && notice("bad", error),
      input && section("Input", snippet(indented(input))),
      output && section("Output", snippet(indented(output))),
      named.length > 0 && section("Attributes", facts(named)),
    ];
  });
  const back = asked && h("a.button.quiet.back.span-back", { href: here({ span: undefined }) }, icon("left"), "Back to the tree");
  return h(
    "article.detail",
    { key: s.id, tabindex: 0 },
    h(".stack.wide", back, masthead(s.name, [badge(...STATUS[s.status]), h("span", capital(s.layer))]), measures(s), texts),
  );
}

/** @param {Span} s */
function measures(s) {
  return facts([
    ["Took", span(s.micros)],
    ["Began", `${span(s.offsetMicros)} into the trace`],
    ["Model", s.model],
    ["Tokens", s.model && `${number(s.inputTokens ?? 0)} in, ${number(s.outputTokens ?? 0)} out`],
    ["Produced", s.produced && time(s.produced)],
    ["Collected", s.collected && time(s.collected)],
    ["Shown", s.shown && time(s.shown)],
    ["Files", s.files?.map((file) => h("div.mono", file))],
  ]);
}

/** Lays JSON out, and leaves other text as it is. @param {string} text */
function indented(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && !/\d{16}/.test(text) ? JSON.stringify(value, null, 2) : text; // a long number would be rounded
  } catch {
    return text;
  }
}
