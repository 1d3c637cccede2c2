// Where on the model the address points.

import { href, route } from "../../lib/router.js";

/** The server's name for the system context, which an address cannot hold as a segment. */
export const TOP = ".";
const TOP_SEGMENT = "-";

/** @param {string} inside */
export const segmentOf = (inside) => (inside === TOP ? TOP_SEGMENT : inside);

/** The address of the view into an element, with the overlays as they are. @param {string} inside @param {Query} [query] */
export const into = (inside, query) => href(["architecture", segmentOf(inside)], { show: route().query.get("show") ?? undefined, ...query });

/** What the address asks the server to draw. */
export function request() {
  const { path, query } = route();
  const inside = path[0] === TOP_SEGMENT ? TOP : path[0];
  if (!inside) return { reveal: query.get("select") ?? undefined };
  return { inside, around: query.get("around") ?? undefined, page: Math.max(0, Math.floor(Number(query.get("page")))) || undefined };
}
