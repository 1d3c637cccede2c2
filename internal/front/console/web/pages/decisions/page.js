// What binds, and how the code and the agents stand against it.

import { href } from "../../lib/router.js";
import { searchBox, tabs } from "../../ui/controls.js";
import { page } from "../../ui/page.js";
import { decisions } from "./adrs.js";
import { alerts } from "./alerts.js";
import { rules } from "./rules.js";

/** @param {Route} route */
export function view({ path: [tab = "adr", ...rest] }) {
  const ref = rest.join("/");
  const bar = {
    tabs: tabs("Parts of the record", [
      { label: "Decisions", href: href(["decisions"]), current: tab !== "rules" && tab !== "alerts" },
      { label: "Rules", href: href(["decisions", "rules"]), current: tab === "rules" },
      { label: "Alerts", href: href(["decisions", "alerts"]), current: tab === "alerts" },
    ]),
    tools: tab !== "alerts" && searchBox(tab === "rules" ? "Filter rules" : "Filter decisions"),
  };
  return page("Decisions and rules", bar, tab === "rules" ? rules(ref) : tab === "alerts" ? alerts(ref) : decisions(ref));
}
