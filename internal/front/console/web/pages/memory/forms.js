// What a person does to a memory that needs a form.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { go, href, route } from "../../lib/router.js";
import { field } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { toast } from "../../ui/toast.js";

/** @typedef {Output<"get_memory">["memory"]} Memory */

/** @type {Array<NonNullable<Input<"remember">["kind"]>>} */
export const KINDS = ["pitfall", "convention", "decision", "note", "outcome"];

/** @param {Partial<Memory>} memory */
function wording({ title, content, kind = "note", elements = [] }) {
  const known = read("list_elements", {}, ["record"]).data?.elements ?? [];
  return [
    field("The fact", {
      name: "content",
      rows: 5,
      required: true,
      value: content,
      hint: "Markdown. [[Name]] links to a memory, an element or an ADR.",
    }),
    field("Title", { name: "title", value: title, placeholder: "A short name that others can link to" }),
    h(
      ".fields",
      field("Kind", { name: "kind", options: KINDS, value: kind }),
      field("Element", { name: "element", list: "elements", value: elements[0], placeholder: "The whole project" }),
    ),
    h("datalist", { id: "elements" }, ...known.map(({ id }) => h("option", { value: id }))),
  ];
}

/** Leaves the element out if it was not changed, so that a memory on several keeps them. @param {(name: string) => string} value @param {Memory} [old] */
function worded(value, old) {
  const element = value("element") === old?.elements?.[0] ? undefined : value("element");
  return { content: value("content"), title: value("title"), kind: KINDS.find((kind) => kind === value("kind")), element };
}

/** Writes a new memory, in the place of an old one if that is given. @param {Memory} [old] */
export function write(old) {
  const start = old ?? { elements: route().query.getAll("element") };
  ask({
    title: old ? "Supersede this memory" : "Write a memory",
    text: old && "The old one leaves search, and stays in the history and the graph.",
    fields: () => wording(start),
    confirm: old ? "Supersede" : "Remember",
    run: async (value) => {
      const { memory, deduplicated, similarTo } = await call("remember", { ...worded(value, old), supersedes: old?.id });
      const similar = similarTo.map((other) => other.title || other.id).join(", ");
      if (deduplicated) toast("That was known already, so it is confirmed.");
      else toast(similar ? `Remembered. It is much like: ${similar}.` : "Remembered.", similar ? "warn" : "good");
      go(href(["memory", memory.id]));
    },
  });
}

/** @param {Memory} memory */
export function edit(memory) {
  ask({
    title: "Edit this memory",
    text: "The old text stays in its history.",
    fields: () => wording(memory),
    confirm: "Save",
    run: (value) => call("edit_memory", { memory: memory.id, ...worded(value, memory) }),
    done: "Saved.",
  });
}

/** Promotes a memory to verified, asking for what its grounds lack. @param {Memory} memory */
export function verify({ id, grounds = {} }) {
  const doubts = [...(grounds.objections ?? []), ...(grounds.unverified ?? [])].map((doubt, i) => ({ ...doubt, number: i + 1 }));
  const open = doubts.filter((doubt) => !doubt.answer);
  const lines = (/** @type {string} */ text) => text.split("\n").filter((line) => line.trim());
  ask({
    title: "Promote to verified",
    text: "A verified memory ranks higher and carries your name. It still binds nobody: only an ADR or a rule does.",
    fields: () => [
      !grounds.evidence && field("Evidence", { name: "evidence", rows: 2, required: true, hint: "What shows that it is true. One a line." }),
      !grounds.sources && field("Sources", { name: "sources", rows: 2, required: true, hint: "The tool result or trace behind it. One a line." }),
      !grounds.appliesTo && field("Where it applies", { name: "appliesTo", required: true, placeholder: "Versions, environments" }),
      open.map((doubt) => field(`Answer: ${doubt.text}`, { name: `doubt-${doubt.number}`, required: true })),
    ],
    confirm: "Verify",
    run: (value) =>
      call("verify_memory", {
        memory: id,
        evidence: lines(value("evidence")),
        sources: lines(value("sources")),
        appliesTo: value("appliesTo"),
        answers: open.map(({ number }) => ({ doubt: number, answer: value(`doubt-${number}`) })),
      }),
    done: "Verified.",
  });
}

/** @param {Memory} memory */
export function erase({ id }) {
  ask({
    title: "Erase this memory for good?",
    text: "Its text and history are destroyed. To take it out of search and keep it, retire it instead.",
    confirm: "Erase",
    danger: true,
    run: async () => {
      await call("erase_memory", { memory: id });
      go(href([route().page]));
    },
    done: "Erased.",
  });
}
