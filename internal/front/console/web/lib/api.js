// The client of the JSON API.

import { redraw } from "./dom.js";

/** What the server's answers have shown. */
export const server = {
  /** The project that calls are about. */
  project: "",
  signedOut: false,
  /** How far the server's clock is ahead of this one, in milliseconds. */
  skew: 0,
};

/** An answer that is an error, or no answer. */
export class Failure extends Error {
  /** @param {string} kind @param {string} message */
  constructor(kind, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.kind = kind;
  }
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export async function request(method, path, body) {
  const sent = Date.now();
  const response = await fetch(path, {
    method,
    headers: { "Content-Type": "application/json", ...(server.project && { "Abumi-Project": server.project }) },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Failure("unavailable", "The server does not answer.");
  });
  // The header has whole seconds, so only a plain difference counts.
  const skew = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  if (Date.now() - sent < 1000) server.skew = Math.abs(skew) > 3000 ? skew : 0;
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  if (response.status === 401) {
    server.signedOut = true;
    redraw();
  }
  throw new Failure(answer?.error?.kind ?? "unavailable", answer?.error?.message ?? `The server answered ${response.status}.`);
}

/**
 * Runs an operation of the catalogue.
 * @template {keyof Operations} Name
 * @param {Name} name @param {Input<Name>} input
 * @returns {Promise<Output<Name>>}
 */
export function call(name, input) {
  return request("POST", `/api/v1/${name}`, input);
}
