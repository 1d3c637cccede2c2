// One session, as a card and in full.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capital, now } from "../../lib/format.js";
import { here, href } from "../../lib/router.js";
import { button } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { icon } from "../../ui/icon.js";
import { badge, bullets, elementLink, facts, masthead, section, time } from "../../ui/parts.js";

/** @typedef {Output<"list_work_sessions">["sessions"][number]} Session */

/** A session is marked after this long without a heartbeat, well before it expires. */
const QUIET = 5 * 60_000;
const LEASES_ON_A_CARD = 3;

/** @param {Session} session */
export const isQuiet = (session) => now() - Date.parse(session.heartbeatAt) > QUIET;

/** How long ago a live session was heard from, marked if it has gone quiet. @param {Session} session */
export function heartbeat(session) {
  const at = time(session.heartbeatAt);
  return isQuiet(session) ? badge(["Quiet · ", at], "warn", "clock") : badge(at, "good", "fleet");
}

/** @param {Session} session */
const gate = ({ gate }) => (gate === "allow" ? badge("Gate: allow") : badge(`Gate: ${gate}`, gate === "warn" ? "warn" : "bad", "warn"));

/** @param {Session} session */
function cancel({ id, agentName }) {
  const confirm = () =>
    ask({
      title: `Cancel the session of ${agentName}?`,
      text: "Its leases are released at once. The agent's files stay as they are.",
      confirm: "Cancel the session",
      danger: true,
      run: () => call("cancel_work_session", { sessionId: id }),
      done: "The session is cancelled.",
    });
  return button("Cancel", confirm, { kind: "quiet", needs: "review", name: `Cancel the session of ${agentName}` });
}

/** @param {Session} session @param {boolean} current */
export function card(session, current) {
  const { id, agentName, task, leases, branch, exclusive } = session;
  const more = leases.length - LEASES_ON_A_CARD;
  return h(
    "article.card.fleet-card",
    { key: id, class: [current && "current"] },
    h(
      ".heading",
      h("a.row-title", { href: here({}, [id]), "data-row": true, "aria-current": current ? "true" : undefined }, agentName),
      heartbeat(session),
    ),
    h("p.fleet-task", task),
    h(
      ".actions",
      leases.slice(0, LEASES_ON_A_CARD).map(elementLink),
      more > 0 && h("span.count", `+${more}`),
      !leases.length && h("span.count", "No leases"),
    ),
    h(
      ".heading.fleet-foot",
      h(
        ".meta",
        gate(session),
        exclusive && badge("Exclusive", "accent", "lock"),
        branch && h("span", icon("branch"), h("span.fleet-branch", branch)),
      ),
      cancel(session),
    ),
  );
}

/** @param {Session} session */
export function detail(session) {
  const { id, report } = session;
  const live = session.status === "active";
  const link = (/** @type {string[]} */ path, /** @type {string} */ label) => h("a.button", { href: href(path) }, label);
  return [
    masthead(
      session.agentName,
      [live ? heartbeat(session) : badge(capital(session.status)), gate(session), session.exclusive && badge("Exclusive", "accent", "lock")],
      [
        link(["traces", id], "Trace"),
        report?.changeRequest && link(["inbox", "change", report.changeRequest], "Change request"),
        live && cancel(session),
      ],
    ),
    section("Task", h("p.lines", session.task)),
    report && section("Summary", h("p.lines", report.summary)),
    report?.followUps && section("Follow-ups", bullets(report.followUps)),
    facts([
      [live ? "Leases" : "Worked on", (live ? session.leases : session.elements).map(elementLink)],
      ["Memories", report?.memories?.map((memory) => h("a.chip", { href: href(["memory", memory]) }, icon("memory"), h("span", memory)))],
      ["Started", [time(session.startedAt), session.implicit && ", by the guard at the first write"]],
      ["Ended", session.endedAt && time(session.endedAt)],
      ["Branch", session.branch && h("code", session.branch)],
      ["Worktree", session.worktree && h("code", session.worktree)],
      ["Session", h("code", id)],
    ]),
  ];
}
