// What is laid over the boxes: leases, violations, drift and owners.

import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { go, here, route } from "../../lib/router.js";

/** @typedef {import("./diagram.js").Picture["boxes"][number]} Box */
/** @typedef {Output<"list_work_sessions">["sessions"][number]} Session */

const OVERLAYS = ["leases", "violations", "drift", "owners"];
const USUAL = "leases,violations";

/** The overlays that are on. */
export const shown = () => new Set((route().query.get("show") ?? USUAL).split(","));

export function switches() {
  const on = shown();
  /** @param {string} name */
  const toggle = (name) => {
    const show = OVERLAYS.filter((other) => on.has(other) !== (other === name)).join() || "none";
    go(here({ show: show === USUAL ? undefined : show }), { replace: true });
  };
  const buttons = OVERLAYS.map((name, i) =>
    h(
      "button.button.quiet",
      { type: "button", "aria-pressed": on.has(name), "aria-keyshortcuts": String(i + 1), onclick: () => toggle(name) },
      name.charAt(0).toUpperCase() + name.slice(1),
    ),
  );
  return h(".dg-switches", { role: "group", "aria-label": "Overlays" }, buttons);
}

/** @param {string} id @param {string} ancestor */
const within = (id, ancestor) => id === ancestor || id.startsWith(`${ancestor}.`);

/** The sessions that hold an element, or a part of it. @param {Session[]} sessions @param {string} id */
export const holders = (sessions, id) => sessions.filter(({ leases }) => leases.some((held) => within(held, id)));

/**
 * Returns the labels that a box wears in place of its footer, and the same in words.
 * @param {Box} box @param {Session[]} sessions those that hold it
 */
export function labels(box, sessions) {
  const on = shown();
  const [first] = sessions;
  const agents = first && `${first.agentName}${sessions.length > 1 ? ` +${sessions.length - 1}` : ""}`;
  /** @type {Array<[string, Tone, string | false | undefined]>} */
  const all = [
    ["leases", first?.exclusive ? "accent" : "good", agents],
    ["owners", "plain", box.owners.join(", ")],
    ["violations", "bad", box.violations > 0 && count(box.violations, "violation")],
    ["drift", "warn", box.drift > 0 && `${box.drift} adrift`],
  ];
  const worn = all.filter(([name, , text]) => on.has(name) && text);
  if (worn.length === 0) return undefined;
  const area = { x: box.x + 8, y: box.y + box.height - 26, width: box.width - 16, height: 20 };
  const badges = worn.map(([name, tone, text]) => h("span", { key: name, class: [tone, `dg-${name}`] }, text));
  return { view: h("foreignObject", area, h(".dg-labels", badges)), words: worn.map(([name, , text]) => `${name}: ${text}`).join(". ") };
}
