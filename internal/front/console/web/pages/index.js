// The pages, in the order of the navigation. Each is a folder here, whose page.js exports `view`.

/**
 * @typedef {object} Page
 * @property {string} name the folder, and the first segment of the address
 * @property {string} title
 * @property {import("../ui/icon.js").IconName} icon
 * @property {string} key pressed after g, it opens the page
 * @property {() => Promise<{view: (route: Route) => View}>} load
 */

/** @type {Page[]} */
export const PAGES = [
  { name: "architecture", title: "Architecture", icon: "architecture", key: "a", load: () => import("./architecture/page.js") },
  { name: "fleet", title: "Fleet", icon: "fleet", key: "f", load: () => import("./fleet/page.js") },
  { name: "inbox", title: "Inbox", icon: "inbox", key: "i", load: () => import("./inbox/page.js") },
  { name: "memory", title: "Memory", icon: "memory", key: "m", load: () => import("./memory/page.js") },
  { name: "decisions", title: "Decisions and rules", icon: "decision", key: "d", load: () => import("./decisions/page.js") },
  { name: "runs", title: "Runs", icon: "run", key: "r", load: () => import("./runs/page.js") },
  { name: "traces", title: "Traces", icon: "trace", key: "t", load: () => import("./traces/page.js") },
  { name: "settings", title: "Settings", icon: "settings", key: "s", load: () => import("./settings/page.js") },
];
