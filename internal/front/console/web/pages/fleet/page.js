// Who is at work now, and what the latest sessions reported.

import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { here } from "../../lib/router.js";
import { matchesSearch, searchBox, tabs } from "../../ui/controls.js";
import { page, paged, row, sheet, split } from "../../ui/page.js";
import { empty, figures, loaded, section, time, toned } from "../../ui/parts.js";
import { card, detail, isQuiet } from "./session.js";

/** @typedef {import("./session.js").Session} Session */

const CARDS = 48;

/** @param {Route} route */
export function view({ path: [id], query }) {
  const fleet = read("list_work_sessions", {}, ["sessions"]);
  const quietOnly = query.get("show") === "quiet";
  const filters = tabs("Sessions", [
    { label: "All", href: here({ show: undefined, from: undefined }), current: !quietOnly },
    { label: "Quiet", href: here({ show: "quiet", from: undefined }), current: quietOnly },
  ]);
  const open = id ? { key: id, back: here({}, []), view: opened(id) } : undefined;
  const list = loaded(fleet, ({ sessions }) => (sessions.length ? sheet(`${query.get("from")}`, board(sessions, quietOnly, id)) : nobody()));
  return page("Fleet", { tabs: filters, tools: searchBox("Filter sessions") }, h(".fleet", split(list, open)));
}

/** @param {string} sessionId */
const opened = (sessionId) => loaded(read("get_work_session", { sessionId }, ["sessions"]), ({ sessions }) => sessions.map(detail));

const nobody = () =>
  empty(
    "fleet",
    "No agent is at work",
    "Wire your coding agent in this repository. Its session appears here as soon as it starts a task.",
    "abumi setup",
  );

/** @param {Session[]} sessions @param {boolean} quietOnly @param {string} [openID] */
function board(sessions, quietOnly, openID) {
  const matches = (/** @type {Session} */ s) => matchesSearch(s.agentName, s.task, s.branch, s.report?.summary, ...s.elements);
  const live = sessions.filter((s) => s.status === "active").reverse(); // a newcomer joins the end, and moves no card
  const quiet = live.filter(isQuiet);
  const shown = (quietOnly ? quiet : live).filter(matches);
  const ended = sessions.filter((s) => s.status !== "active" && matches(s));
  const cards = (/** @type {Session[]} */ part) => h(".fleet-cards", ...part.map((s) => card(s, s.id === openID)));
  return [
    counts(live, quiet.length),
    section("At work", shown.length ? paged(shown, CARDS, cards) : h("p.well.soft", live.length ? "No live session fits." : "Nobody just now.")),
    ended.length > 0 && section("Recent sessions", h(".rows", ...ended.map((s) => recent(s, s.id === openID)))),
  ];
}

/** @param {Session[]} live @param {number} quiet */
function counts(live, quiet) {
  const holders = Map.groupBy(
    live.flatMap((s) => s.leases),
    (id) => id,
  );
  const shared = [...holders.values()].filter((all) => all.length > 1).length;
  return figures([
    ["Agents at work", live.length],
    ["Leased elements", holders.size],
    ["Held by several", shared, shared ? "warn" : undefined],
    ["Gone quiet", quiet, quiet ? "warn" : undefined],
  ]);
}

/** @param {Session} session @param {boolean} current */
function recent({ id, status, task, agentName, report, endedAt }, current) {
  return row({
    key: id,
    href: here({}, [id]),
    current,
    lead: status === "finished" ? toned("done", "good", status) : toned(status === "expired" ? "clock" : "failed", "plain", status),
    title: task,
    meta: [h("span", agentName), h("span", report?.summary ?? capital(status))],
    end: endedAt && time(endedAt),
  });
}
