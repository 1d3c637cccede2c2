import { h } from "../../lib/dom.js";

/** The top of a part of the settings. @param {string} title @param {string} text @param {View} [action] */
export const intro = (title, text, action) => h(".heading", h("div", h("h2", title), h("p.soft", text)), action);
