// A change request: why, what it edits, what it would do to a check, and the verdict.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, count } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { diff, findings } from "../../ui/code.js";
import { button, field } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { badge, loaded, masthead, notice, section, time } from "../../ui/parts.js";
import { changeDiagram } from "../architecture/change.js";

/** @typedef {Output<"get_change_request">} Review */

const MOST_FINDINGS = 20;

/** @param {string} id */
export function changeDetail(id) {
  return loaded(read("get_change_request", { id }, ["changes", "record"]), (review) => {
    const { title, reason, status, author, createdAt, sessionId, warnings, verdict } = review.changeRequest;
    const state = badge(capital(status), status === "draft" ? "accent" : status === "approved" ? "good" : "plain");
    return [
      masthead(
        title,
        [state, h("span", author), time(createdAt), sessionId && h("a", { href: href(["fleet", sessionId]) }, "Open the session")],
        status === "draft" && [!review.stale && approve(review), reject(review)],
      ),
      verdict && outcome(status, verdict),
      review.stale && notice("warn", `It no longer fits the record, and cannot be approved: ${review.stale}`),
      warnings?.map((warning) => notice("warn", capital(warning))),
      reason && section("Why", h("p.lines", reason)),
      status === "draft" && !review.stale && changeDiagram(id),
      review.diff && section("The edits", diff(review.diff)),
      review.check && effect(review.check),
    ];
  });
}

/** @param {string} status @param {NonNullable<Review["changeRequest"]["verdict"]>} verdict */
function outcome(status, { by, at, reason, branch }) {
  const where = branch ? ` It is on the branch ${branch}, and binds once that is merged.` : "";
  return notice(status === "approved" ? "good" : "plain", `${capital(status)} by ${by}, `, time(at), `.${where}`, reason && `\n${reason}`);
}

/** @param {NonNullable<Review["check"]>} check */
function effect({ errorsBefore, errorsAfter, added, removed }) {
  /** @param {string} title @param {typeof added} found */
  const some = (title, found) =>
    found.length > 0 && section([title, h("span.count", found.length)], findings(found.slice(0, MOST_FINDINGS), { named: true }));
  return [
    section("What it does to a check", h("p", `${count(errorsBefore, "error")} now, and ${errorsAfter} once it is approved.`)),
    some("Findings that it adds", added),
    some("Findings that it removes", removed),
  ];
}

/** @param {Review} review */
function approve({ changeRequest: { id, title } }) {
  const confirm = () =>
    ask({
      title: "Approve this change?",
      text: title,
      fields: () =>
        field("Branch", { name: "branch", hint: "Left empty, a working folder is edited in place, and a hosted project gets a new branch." }),
      confirm: "Approve",
      run: (value) => call("approve_change_request", { id, branch: value("branch") }),
      done: "Approved.",
    });
  return button("Approve", confirm, { kind: "primary", icon: "check", needs: "review", shortcut: "a" });
}

/** @param {Review} review */
function reject({ changeRequest: { id, title } }) {
  const confirm = () =>
    ask({
      title: "Reject this change?",
      text: title,
      fields: () => field("Reason", { name: "reason", rows: 3, hint: "The next agent who thinks of this is told." }),
      confirm: "Reject",
      danger: true,
      run: (value) => call("reject_change_request", { id, reason: value("reason") }),
      done: "Rejected.",
    });
  return button("Reject", confirm, { needs: "review", shortcut: "r" });
}
