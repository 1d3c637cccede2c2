// One modal dialog at a time. The browser holds the focus inside it, and gives it back afterwards.

import { refresh } from "../lib/data.js";
import { h, redraw } from "../lib/dom.js";
import { button, submitOnChord, valuesOf } from "./controls.js";
import { notice } from "./parts.js";
import { toast } from "./toast.js";

/** @type {{key: number, label: string, style: string, view: () => View} | undefined} */
let open;
let opened = 0;

/** @param {string} label @param {() => View} view @param {string} [style] a class for the dialog */
export function openDialog(label, view, style = "") {
  closeDialog();
  open = { key: ++opened, label, view, style };
}

export function closeDialog() {
  document.querySelector("dialog")?.close();
  open = undefined;
  redraw();
}

export function dialogs() {
  if (!open) return undefined;
  const { key, label, style, view } = open;
  return h(
    "dialog",
    {
      key,
      class: style,
      "aria-label": label,
      closedby: style ? "any" : undefined, // a stray click must not lose a form
      mount: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
      onclose: () => open?.key === key && closeDialog(),
    },
    view(),
  );
}

/**
 * Asks before doing something. A refusal is shown in the form, which keeps what was typed.
 * @param {object} form
 * @param {string} form.title
 * @param {string} [form.text]
 * @param {() => View} [form.fields]
 * @param {string} form.confirm the label of the button
 * @param {boolean} [form.danger]
 * @param {(value: (name: string) => string) => Promise<unknown>} form.run
 * @param {string} [form.done] what to say afterwards
 */
export function ask({ title, text, fields, confirm, danger, run, done }) {
  let problem = "";
  let busy = false;
  /** @type {Props["onsubmit"]} */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const key = opened;
    try {
      await run(valuesOf(event.target));
      if (open?.key === key) closeDialog();
      if (done) toast(done);
      refresh();
    } catch (error) {
      problem = /** @type {Error} */ (error).message;
    }
    busy = false;
    redraw();
  };
  openDialog(title, () =>
    h(
      "form.stack",
      { onsubmit, onkeydown: submitOnChord, "aria-busy": busy },
      h("h2", title),
      text && h("p.soft", text),
      fields?.(),
      problem && notice("bad", problem),
      h(".actions.end", button("Back", closeDialog), button(confirm, "submit", { kind: danger ? "danger" : "primary" })),
    ),
  );
}
