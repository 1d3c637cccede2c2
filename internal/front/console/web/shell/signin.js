// Signing in trades a key or a one-time link for a cookie that no script can read.

import { request, server } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { button, field, valuesOf } from "../ui/controls.js";
import { icon } from "../ui/icon.js";
import { notice, snippet } from "../ui/parts.js";

let problem = "";

/** @param {{key: string} | {token: string}} proof */
async function signIn(proof) {
  try {
    await request("POST", "/auth/session", proof);
    return true;
  } catch (error) {
    problem = /** @type {Error} */ (error).message;
    redraw();
    return false;
  }
}

/** Uses the one-time link in the address, if there is one, and takes it out of the history. */
export async function useLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("signin");
  if (!token) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const signedIn = await signIn({ token });
  server.signedOut = false; // a spent link does not end a session that is there
  return signedIn;
}

export async function signOut() {
  await request("DELETE", "/auth/session");
  location.reload();
}

export function signInForm() {
  /** @type {Props["onsubmit"]} */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await signIn({ key: valuesOf(event.target)("key") })) location.reload();
  };
  return h(
    "main.signin",
    h(
      "form.stack",
      { onsubmit },
      h("span.logo", icon("logo")),
      h("h1", "Sign in to abumi"),
      field("Key", {
        name: "key",
        type: "password",
        required: true,
        autocomplete: "current-password",
        mount: (/** @type {HTMLElement} */ box) => box.focus(),
      }),
      problem && notice("bad", problem),
      button("Sign in", "submit", { kind: "primary" }),
      h("p.soft", "No key? Ask whoever runs this server. On your own machine, this signs you in:"),
      snippet("abumi serve --open"),
    ),
  );
}
