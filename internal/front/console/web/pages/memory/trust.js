// How far to rely on a memory, in colour and in words.

import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { row } from "../../ui/page.js";
import { badge, time } from "../../ui/parts.js";

/** @typedef {Output<"browse_memories">["memories"][number]} Slip */

/** @type {Record<Slip["trust"], [label: string, tone: Tone]>} */
const TRUST = {
  verified: ["Verified", "good"],
  fresh: ["Fresh", "accent"],
  aging: ["Aging", "plain"],
  stale: ["Stale", "warn"],
  ignored: ["Ignored", "warn"],
  suspect: ["Suspect", "bad"],
  past: ["Out of search", "plain"],
};

/** @type {Record<string, string>} */
const REASONS = { "replaced-verified": "Replaced a verified one", verify: "Changed underneath", doubted: "Doubted", promotable: "Ready to verify" };

/** @param {Slip["trust"]} trust */
export const trustBadge = (trust) => badge(...TRUST[trust]);

/** @param {Slip} slip @param {string} href @param {boolean} current */
export function memoryRow(slip, href, current) {
  const [label, tone] = TRUST[slip.trust];
  const standing = slip.trust === "past" ? capital(slip.state) : (REASONS[slip.reasons[0] ?? ""] ?? label);
  return row({
    key: slip.id,
    href,
    current,
    spine: tone,
    title: [slip.title, h("span", { class: [!!slip.title && "memory-opening"] }, slip.opening)],
    meta: [
      h("span.toned", { class: tone }, standing),
      h("span.memory-kind", capital(slip.kind)),
      h("span", slip.elements.join(", ") || "Whole project"),
    ],
    end: time(slip.createdAt),
  });
}
