// Every view has an address: /PAGE/MORE?project=ID&…

import { redraw } from "./dom.js";

/** @returns {Route} */
export function route() {
  const [page = "architecture", ...path] = location.pathname.split("/").filter(Boolean).map(decode);
  return { page, path, query: new URLSearchParams(location.search) };
}

/** @param {string} segment */
function decode(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/**
 * Returns the address of a view in the present project. Empty segments and values are left out.
 * @param {Array<string | undefined>} path @param {Query} [query]
 */
export function href(path, query = {}) {
  const given = Object.entries({ project: route().query.get("project") ?? undefined, ...query });
  const search = new URLSearchParams(given.flatMap(([name, value]) => (value ? [[name, String(value)]] : []))).toString();
  return `/${path.flatMap((segment) => (segment ? [encodeURIComponent(segment)] : [])).join("/")}${search && `?${search}`}`;
}

/**
 * Returns the present address with some of its query changed, and with another path after the page if one is given.
 * @param {Query} changes @param {string[]} [path]
 */
export function here(changes, path) {
  const now = route();
  return href([now.page, ...(path ?? now.path)], { ...Object.fromEntries(now.query), ...changes });
}

/** @param {string} address @param {{replace?: boolean}} [options] */
export function go(address, { replace = false } = {}) {
  if (replace || address === location.pathname + location.search) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  redraw();
}

/** Makes links within the console change the view without loading the document again. */
export function followLinks() {
  addEventListener("popstate", redraw);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href^='/']:not([download], [target])") : null;
    if (!link || event.defaultPrevented || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "/");
  });
}
