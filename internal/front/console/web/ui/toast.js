// Brief word of how an action went.

import { refresh } from "../lib/data.js";
import { h, redraw } from "../lib/dom.js";
import { icon } from "./icon.js";

/** @type {{text: string, tone: Tone} | undefined} */
let shown;
let timer = 0;

/** @param {string} text @param {Tone} [tone] */
export function toast(text, tone = "good") {
  shown = { text, tone };
  clearTimeout(timer);
  timer = setTimeout(dismiss, tone === "good" ? 4000 : 12_000);
  redraw();
}

function dismiss() {
  shown = undefined;
  redraw();
}

export function toasts() {
  return h(
    ".toasts",
    { role: "status" },
    shown && h(".toast", { class: shown.tone }, icon(shown.tone === "good" ? "done" : "warn"), h("span", shown.text)),
  );
}

let acting = false;

/** Does one thing at a time, and says how it went. @param {() => Promise<unknown>} action @param {string} done */
export async function act(action, done) {
  if (acting) return;
  acting = true;
  try {
    await action();
    toast(done);
  } catch (error) {
    toast(/** @type {Error} */ (error).message, "bad");
  }
  acting = false;
  refresh();
}
