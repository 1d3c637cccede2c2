// Who is signed in, what they may do, and what waits for them.

import { read } from "./data.js";

/** @type {Scope[]} */
export const SCOPES = ["read", "write", "review", "admin"];

export const whoami = () => read("whoami", {}, []);
export const projects = () => read("list_projects", {}, ["record"]);
export const readInbox = () => read("get_inbox", {}, ["changes", "questions", "memory", "alerts", "record"]);

/** Says why the key may not do what needs a scope, if it may not. @param {Scope} [needs] */
export function refusal(needs = "read") {
  const held = whoami().data?.scope ?? "read";
  if (SCOPES.indexOf(held) >= SCOPES.indexOf(needs)) return undefined;
  return `This needs a key with ${needs} scope, and yours has ${held}.`;
}
