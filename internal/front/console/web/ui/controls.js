// What people press and type into.

import { refusal } from "../lib/account.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { go, here, route } from "../lib/router.js";
import { icon } from "./icon.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} ButtonOptions
 * @property {"primary" | "danger" | "quiet"} [kind]
 * @property {import("./icon.js").IconName} [icon]
 * @property {boolean} [iconOnly]
 * @property {Scope} [needs] a key with less is told why it may not
 * @property {string} [shortcut] the key that presses it
 * @property {string} [name] for those who cannot see what it stands beside
 */

/** @param {string} label @param {(() => unknown) | "submit"} press @param {ButtonOptions} [options] */
export function button(label, press, options = {}) {
  const refused = options.needs && refusal(options.needs);
  const hint = options.shortcut ? `${label} (${options.shortcut})` : options.iconOnly && label;
  return h(
    "button.button",
    {
      type: press === "submit" && !refused ? "submit" : "button",
      class: [options.kind, options.iconOnly && "square"],
      title: refused || hint,
      "aria-label": options.name ?? (options.iconOnly ? label : undefined),
      "aria-disabled": refused ? true : undefined,
      "aria-keyshortcuts": options.shortcut,
      onclick: () => (refused ? toast(refused, "warn") : press !== "submit" && press()),
    },
    refused ? icon("lock") : options.icon && icon(options.icon),
    !options.iconOnly && label,
  );
}

/** @param {string} text @param {string} [label] */
export function copyButton(text, label = "Copy") {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied.");
    } catch {
      toast("The browser does not allow copying here. Select the text instead.", "warn");
    }
  };
  return button(label, copy, { kind: "quiet", icon: "copy", iconOnly: true });
}

let typing = 0;

/** A box whose text is the address's `q`. @param {string} label */
export function searchBox(label) {
  /** @param {HTMLInputElement} box */
  const search = (box) => box.isConnected && go(here({ q: box.value.trim(), from: undefined }), { replace: true });
  return h(
    "label.search",
    icon("search"),
    h("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "aria-keyshortcuts": "/",
      value: route().query.get("q") ?? "",
      oninput: ({ target }) => {
        clearTimeout(typing);
        typing = setTimeout(search, 120, target);
      },
    }),
  );
}

/** Reports whether the texts hold every word of the address's `q`. @param {Array<string | undefined>} texts */
export function matchesSearch(...texts) {
  const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();
  const query = new URLSearchParams(location.search).get("q");
  if (!query) return true;
  const all = fold(texts.join(" "));
  return fold(query)
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** @param {string} label @param {Array<{label: string, href: string, current: boolean, count?: number}>} items */
export function tabs(label, items) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    items.map((item) =>
      h(
        "a",
        { href: item.href, "aria-current": item.current && "page" },
        item.label,
        item.count !== undefined && h("span.count", number(item.count)),
      ),
    ),
  );
}

/**
 * A labelled input. It is a choice if it has options, and a text area if it has rows.
 * @param {string} label @param {Props & {name: string, options?: string[], hint?: string}} props
 */
export function field(label, { options, hint, ...props }) {
  const choices = options?.map((value) => h("option", value));
  const control = h(options ? "select" : props.rows ? "textarea" : "input", { autocomplete: "off", ...props }, choices);
  return h(".field", h("label", h("span", label), control), hint && h("small", hint));
}

/** Returns a form's texts by their names, with "" for a name that it lacks. @param {HTMLFormElement} form */
export function valuesOf(form) {
  const data = new FormData(form);
  return (/** @type {string} */ name) => data.getAll(name).join("\n").trim();
}

/** Sends a form on Ctrl+Enter, where Enter alone starts a line. @param {KeyboardEvent} event */
export function submitOnChord(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget instanceof HTMLFormElement) {
    event.currentTarget.requestSubmit();
  }
}
