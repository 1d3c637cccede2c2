// Places times on a timeline whose long waits are shortened, or a day's wait would leave the work no room.

import { PERSON } from "./layers.js";

/** All the waits together are drawn no longer than this share of the work. */
const WAITS = 0.25;

/**
 * @param {Output<"get_trace">} trace
 * @returns {{at: (micros: number) => number, shortened: boolean}} at gives a place from 0 to 1
 */
export function timeline({ spans, micros: total }) {
  const work = spans.filter((s) => s.depth > 0 && s.layer !== PERSON).sort((a, b) => a.offsetMicros - b.offsetMicros);
  /** @type {Array<{from: number, length: number}>} */
  const waits = [];
  let reached = 0;
  for (const { offsetMicros, micros } of [...work, { offsetMicros: total, micros: 0 }]) {
    if (offsetMicros > reached) waits.push({ from: reached, length: offsetMicros - reached });
    reached = Math.max(reached, offsetMicros + micros);
  }
  const waited = waits.reduce((sum, wait) => sum + wait.length, 0);
  const room = (total - waited) * WAITS;
  const cut = room > 0 && waited > room ? 1 - room / waited : 0;
  const place = (/** @type {number} */ t) => t - cut * waits.reduce((sum, { from, length }) => sum + Math.min(Math.max(t - from, 0), length), 0);
  const whole = Math.max(place(total), 1);
  return { at: (t) => Math.min(place(t) / whole, 1), shortened: cut > 0 };
}
