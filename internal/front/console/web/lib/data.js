// Views ask for what they show each time that they are drawn. This keeps the answers, and keeps them fresh.

import { call, Failure, server } from "./api.js";
import { redraw } from "./dom.js";

/** The least pause between two fetches of one answer, so that a busy project is not read without rest. */
const REST = 250;
/** How many answers are kept for views that are no longer shown. */
const KEPT = 40;

/**
 * @typedef {object} Entry
 * @property {() => Promise<unknown>} fetch
 * @property {Topic[]} topics
 * @property {unknown} [data]
 * @property {string} [json]
 * @property {Error} [error]
 * @property {boolean} stale
 * @property {boolean} busy
 * @property {number} frame the last drawing that asked for it
 */

/** @type {Map<string, Entry>} */
const entries = new Map();
/** @type {Map<string, unknown>} */
const latest = new Map();
let frame = 0;

/**
 * Returns an operation's result as far as it is known, and redraws when that changes.
 * The data is the same object for as long as its content is the same.
 * @template {keyof Operations} Name
 * @param {Name} name @param {Input<Name>} input
 * @param {Topic[]} topics the events after which it is fetched again
 * @param {{keep?: boolean}} [options] keep shows the operation's last result until the one for this input is there
 * @returns {Reading<Output<Name>>}
 */
export function read(name, input, topics, { keep = false } = {}) {
  const slot = `${server.project} ${name}`;
  const key = `${slot} ${JSON.stringify(input)}`;
  const entry = entries.get(key) ?? { fetch: () => call(name, input), topics, stale: true, busy: false, frame };
  entries.set(key, entry);
  entry.frame = frame;
  load(entry);
  const loading = entry.data === undefined && !entry.error;
  if (keep && entry.data) latest.set(slot, entry.data);
  const data = /** @type {Output<Name> | undefined} */ (keep && loading ? latest.get(slot) : entry.data);
  return { data, error: entry.error, loading };
}

/** @param {Entry} entry */
async function load(entry) {
  if (!entry.stale || entry.busy || entry.frame !== frame) return;
  entry.stale = false;
  entry.busy = true;
  try {
    const data = await entry.fetch();
    const json = JSON.stringify(data);
    if (json !== entry.json) Object.assign(entry, { data, json });
    entry.error = undefined;
    if (data instanceof Object && "counting" in data) setTimeout(() => expire(entry), 700); // no event says when the server has finished
  } catch (error) {
    const passing = error instanceof Failure && ["unavailable", "busy"].includes(error.kind);
    if (passing) setTimeout(() => expire(entry), 3000);
    else entry.data = entry.json = undefined;
    entry.error = /** @type {Error} */ (error);
  }
  redraw();
  setTimeout(() => {
    entry.busy = false;
    load(entry);
  }, REST);
}

/** @param {Entry} entry */
function expire(entry) {
  entry.stale = true;
  load(entry);
}

/** Fetches again what depends on a topic, or everything. @param {Topic} [topic] */
export function refresh(topic) {
  for (const entry of entries.values()) {
    if (!topic || entry.topics.includes(topic)) expire(entry);
  }
}

/** Marks the start of a drawing. Only what it asks for is kept fresh. */
export function beginFrame() {
  const idle = [...entries].filter(([, entry]) => entry.frame !== frame).sort(([, a], [, b]) => b.frame - a.frame);
  for (const [key] of idle.slice(KEPT)) entries.delete(key);
  frame++;
}
