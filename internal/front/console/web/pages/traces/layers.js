// The layers: a colour for each, and how a trace's time divides among them.

import { h } from "../../lib/dom.js";
import { capital, duration } from "../../lib/format.js";

export const PERSON = "waiting for a person";
const BETWEEN = "between calls";

/** Neighbours in a request's path get hues that lie far apart. @type {Record<string, number>} */
const HUES = {
  transport: 230,
  "input check": 110,
  "session set-up": 330,
  dispatch: 268,
  model: 305,
  "tool wait": 175,
  collection: 60,
  moderation: 0,
  policy: 30,
  "trace and memory": 145,
  return: 205,
  [PERSON]: 85,
};

/** The style that gives `--layer` its colour. @param {string} layer */
export const tint = (layer) => ({ "--layer": layer in HUES ? `oklch(66% 0.13 ${HUES[layer]})` : "var(--line-strong)" });

/** @param {number} micros */
export const span = (micros) => duration(micros / 1000);

/** @param {Output<"get_trace">["breakdown"]} breakdown */
export function breakdown({ totalMicros, layers, betweenCallsMicros, personMicros }) {
  const apart = [
    { layer: BETWEEN, micros: betweenCallsMicros },
    { layer: PERSON, micros: personMicros },
  ].filter(({ micros }) => micros > 0);
  const working = totalMicros - betweenCallsMicros - personMicros;
  /** @param {{layer: string, micros: number}} share @param {View} percent */
  const entry = ({ layer, micros }, percent) =>
    h("div", { key: layer, style: tint(layer) }, h("dt", h("span.layer-key"), capital(layer)), h("dd", span(micros), h("span.count", percent)));
  const percent = (/** @type {number} */ micros) => (micros < working / 100 ? "<1%" : `${Math.round((100 * micros) / working)}%`);
  return h(
    ".card.stack.tight",
    h(
      ".layer-bar",
      ...layers.map(({ layer, micros }) => h("span", { title: `${layer}: ${span(micros)}`, style: { ...tint(layer), "flex-grow": micros } })),
    ),
    h("dl.layer-list", ...layers.map((share) => entry(share, percent(share.micros)))),
    h(
      "p.meta.layer-total",
      h("span", `At work ${span(working)}`),
      apart.map(({ layer, micros }) => h("span", `+ ${layer} ${span(micros)}`)),
      apart.length > 0 && h("span", `= ${span(totalMicros)}`),
    ),
  );
}
