// Diffs and findings.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button } from "./controls.js";
import { badge } from "./parts.js";

/** How many more lines of a diff each press shows. */
const STRIDE = 600;

/** @typedef {{kind: "add" | "remove" | "same" | "hunk", text: string, old?: number, now?: number}} Line */

/** @type {{patch: string, files: Array<{name: string, lines: Line[]}>, shown: number}} */
let last = { patch: "", files: [], shown: STRIDE };

/** Reads a unified diff. A hunk's own counts tell its lines from the next file's header. @param {string} patch */
function parse(patch) {
  /** @type {typeof last.files} */
  const files = [];
  let [old, now, oldLeft, nowLeft, named] = [0, 0, 0, 0, false];
  for (const text of patch.split("\n")) {
    const file = files.at(-1);
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(text);
    if (file && (oldLeft > 0 || nowLeft > 0) && !text.startsWith("\\")) {
      const kind = text.startsWith("+") ? "add" : text.startsWith("-") ? "remove" : "same";
      file.lines.push({ kind, text, old: kind === "add" ? undefined : old++, now: kind === "remove" ? undefined : now++ });
      oldLeft -= Number(kind !== "add");
      nowLeft -= Number(kind !== "remove");
    } else if (text.startsWith("diff ") || (text.startsWith("--- ") && !named)) {
      files.push({ name: text.replace(/^(diff .* b\/|--- (a\/)?)/, ""), lines: [] });
      named = text.startsWith("diff ");
    } else if (file && text.startsWith("+++ ")) {
      if (text !== "+++ /dev/null") file.name = text.replace(/^\+\+\+ (b\/)?/, "");
      named = false;
    } else if (hunk || /^(Binary|rename|new mode|old mode)/.test(text)) {
      file?.lines.push({ kind: "hunk", text });
      if (hunk) [old, oldLeft, now, nowLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1), Number(hunk[3]), Number(hunk[4] ?? 1)];
    }
  }
  return files;
}

/** @param {string} patch */
export function diff(patch) {
  if (patch !== last.patch) last = { patch, files: parse(patch), shown: STRIDE };
  let room = last.shown;
  const files = last.files.map(({ name, lines }) => {
    const view = room > 0 && h(".diff", h(".diff-name", name), lines.slice(0, room).map(line));
    room -= lines.length;
    return view;
  });
  const more = () => {
    last.shown += STRIDE;
  };
  return [files, room < 0 && h(".actions", button(`Show more (${count(-room, "line")} left)`, more))];
}

/** @param {Line} line */
const line = ({ kind, text, old, now }) => h(".diff-line", { class: kind }, h("span", old), h("span", now), h("code", text));

/** @param {string} level */
export const severity = (level) => badge(level, level === "critical" ? "bad" : level === "high" ? "warn" : "plain");

/** @param {Output<"check">["findings"]} found @param {{named?: boolean}} [options] named gives each one's rule */
export function findings(found, { named = false } = {}) {
  return h(
    ".rows",
    found.map((f) =>
      h(
        ".finding",
        h(".actions", h("code", `${f.file}:${f.line}`), named && [severity(f.severity), h("span.soft", f.rule)]),
        h("p.soft", f.message),
        f.chain?.map((step) => h("code.soft", `${step.file}:${step.line} → ${step.imports}`)),
      ),
    ),
  );
}
