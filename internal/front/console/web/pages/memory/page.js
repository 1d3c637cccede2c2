// What the project has learned: as trays to go through, as a map of the elements, and as a graph.

import { href } from "../../lib/router.js";
import { button, searchBox, tabs } from "../../ui/controls.js";
import { page } from "../../ui/page.js";
import { write } from "./forms.js";
import { linkGraph } from "./graph.js";
import { knowledgeMap } from "./map.js";
import { triage } from "./triage.js";

/** @param {Route} route */
export function view(route) {
  const [map, graph] = [route.path[0] === "map", route.path[0] === "graph"];
  const bar = {
    tabs: tabs("Views of memory", [
      { label: "Triage", href: href(["memory"]), current: !map && !graph },
      { label: "Knowledge map", href: href(["memory", "map"]), current: map },
      { label: "Link graph", href: href(["memory", "graph"]), current: graph },
    ]),
    tools: [
      !graph && searchBox(map ? "Filter elements" : "Search by meaning"),
      button("Write", () => write(), { kind: "primary", icon: "plus", needs: "write", shortcut: "w" }),
    ],
  };
  return page("Memory", bar, map && knowledgeMap(route), graph && linkGraph(route), !map && !graph && triage(route));
}
