import { h } from "../lib/dom.js";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/** Each is one stroked path on a square of 16. */
const PATHS = {
  logo: "M6.5 1.5h3v3h-3zM8 4.5c-4 0-5.5 4-4.5 9M8 4.5c4 0 5.5 4 4.5 9M2.5 13.5h11",
  architecture: "M5.5 2h5v3.5h-5zM1.5 10.5h5V14h-5zM9.5 10.5h5V14h-5zM8 5.5V8M4 10.5V8h8v2.5",
  fleet: "M1.5 8h3l2-5 3 10 2-5h3",
  inbox: "M2 9l1.8-6h8.4L14 9v4H2zM2 9h3.5l1 1.5h3l1-1.5H14",
  memory: "M4 2h8v12l-4-3-4 3z",
  decision: "M4 1.5h5.5L13 5v9.5H4zM9 1.5v4h4M6.5 8.5h4M6.5 11.5h4",
  rule: "M8 1.5l5.5 2V8c0 3-2.3 5.3-5.5 6.5C4.8 13.3 2.5 11 2.5 8V3.5z",
  run: "M4.5 2.5l9 5.5-9 5.5z",
  trace: "M2 3.5h8M5 8h9M7 12.5h4",
  settings: "M2 4.5h7M12.5 4.5H14M2 11.5h1.5M7 11.5h7M9 3h3.5v3H9zM3.5 10H7v3H3.5z",
  element: "M8 1.5l5.5 3v7l-5.5 3-5.5-3v-7zM2.5 4.5L8 7.5l5.5-3M8 7.5v7",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5L14 14",
  menu: "M2 4h12M2 8h12M2 12h12",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.5 3.5L13 4.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  down: "M3.5 6L8 10.5 12.5 6",
  warn: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  done: `${RING}M5.5 8.2l1.8 1.8 3.2-3.8`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  idle: RING,
  active: `${RING}M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z`,
  clock: `${RING}M8 5v3l2 1.5`,
  help: `${RING}M6.3 6.4C6.5 4.5 9.7 4.5 9.7 6.5 9.7 7.7 8 7.7 8 9M8 11.2v.01`,
  theme: `${RING}M8 2v12M8 5h4.5M8 8h6M8 11h4.5`,
  lock: "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
  branch: "M4.5 2v8.5M4.5 10.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6zM11.5 3a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6zM11.5 6.6c0 3.4-3 5.4-5.2 5.7",
  loop: "M13 7a5 5 0 0 0-9.3-1.8M3.5 2.5v3h3M3 9a5 5 0 0 0 9.3 1.8M12.5 13.5v-3h-3",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** An icon is decoration: what it means is also said in words. @param {IconName} name */
export const icon = (name) => h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: PATHS[name] }));
