// Team runs: the list, and one as it happens.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { go, href } from "../../lib/router.js";
import { button, field, matchesSearch, searchBox } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { page, paged, row, split } from "../../ui/page.js";
import { empty, loaded, time, toned } from "../../ui/parts.js";
import { runPage, STATUS } from "./run.js";

/** @param {Route} route */
export function view({ path: [id, tab] }) {
  if (id) return runPage(id, tab);
  const tools = [searchBox("Filter runs"), button("Start a run", start, { kind: "primary", icon: "plus", needs: "write", shortcut: "n" })];
  return page("Runs", { tools }, split(loaded(read("list_runs", { limit: 500 }, ["runs"]), list), undefined));
}

/** @param {Output<"list_runs">} listing */
function list({ runs, more }) {
  if (!runs.length)
    return empty("run", "No runs yet", "Give a team of agents a task, and follow its steps and gates here.", 'abumi run feature "THE TASK"');
  const shown = runs.filter((run) => matchesSearch(run.id, run.task, run.team, run.status, run.startedBy));
  if (!shown.length) return empty("search", "No run fits", "Try other words.");
  return [paged(shown, 50, (part) => part.map(line)), more && h("p.padded.count", `These are the latest ${runs.length}.`)];
}

/** @param {Output<"list_runs">["runs"][number]} run */
function line({ id, status, task, team, startedBy, startedAt, stepsDone, stepCount, cost }) {
  const [label, tone, mark] = STATUS[status];
  return row({
    key: id,
    href: href(["runs", id]),
    lead: toned(mark, tone, label),
    title: task,
    meta: [h("span", label), h("span", team), h("span", startedBy), h("span", count(cost.inputTokens + cost.outputTokens, "token"))],
    end: [
      h("span.run-progress", { style: { "--done": stepsDone / Math.max(stepCount, 1) } }),
      `${stepsDone}/${stepCount}`,
      h("span.run-when", time(startedAt)),
    ],
  });
}

function start() {
  ask({
    title: "Start a run",
    text: "The team works on a branch of its own, and nothing is merged until a person approves.",
    fields: () => [
      field("Task", { name: "task", rows: 4, required: true }),
      field("Team", { name: "team", required: true, value: "feature", hint: "feature, document, debate, or one in .abumi/teams." }),
    ],
    confirm: "Start",
    run: async (value) => go(href(["runs", (await call("start_run", { team: value("team"), task: value("task") })).id])),
  });
}
