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
export const PAGES = [{ name: "architecture", title: "Architecture", icon: "architecture", key: "a", load: () => import("./architecture/page.js") }];
