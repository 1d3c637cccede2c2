// All that waits for a person, each with the means to settle it.

import { readInbox } from "../../lib/account.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, count, number } from "../../lib/format.js";
import { here, href } from "../../lib/router.js";
import { tabs } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { groupHead, page, paged, row, split } from "../../ui/page.js";
import { empty, loaded, time, toned } from "../../ui/parts.js";
import { memoryDetail } from "../memory/detail.js";
import { memoryRow } from "../memory/trust.js";
import { changeDetail } from "./change.js";
import { QUESTIONS, questionDetail, recommendationDetail } from "./question.js";

/** @typedef {Output<"get_inbox">} Inbox */
/** @typedef {(kind: string, id: string) => {key: string, href: string, current: boolean}} Place */

/** @param {Route} route */
export function view({ path: [kind, id], query }) {
  const inbox = readInbox();
  const settled = query.get("show") === "settled";
  const filters = tabs("Parts of the inbox", [
    { label: "Waiting", href: href(["inbox"]), current: !settled, count: inbox.data?.total },
    { label: "Settled requests", href: href(["inbox"], { show: "settled" }), current: settled },
  ]);
  /** @type {Place} */
  const place = (k, i) => ({ key: `${k} ${i}`, href: here({}, [k, i]), current: k === kind && i === id });
  const open = kind && id ? { key: `${kind} ${id}`, back: here({}, []), view: detail(kind, id, inbox) } : undefined;
  const total = settled ? 0 : inbox.data?.total;
  const hint =
    !!total && empty("inbox", `${count(total, "thing")} to settle`, ["Choose one, or press ", h("kbd", "j"), " and ", h("kbd", "Enter"), "."]);
  return page("Inbox", { tabs: filters }, split(settled ? past(place) : loaded(inbox, (data) => waiting(data, place)), open, hint));
}

/** @param {string} kind @param {string} id @param {Reading<Inbox>} inbox */
function detail(kind, id, inbox) {
  if (kind === "change") return changeDetail(id);
  if (kind === "memory") return memoryDetail(id);
  return loaded(inbox, ({ questions, recommendations }) => {
    const question = questions.find((q) => q.id === id);
    const advice = recommendations.filter((r) => r.rule === id);
    if (kind === "question" && question) return questionDetail(question);
    return kind === "advice" && advice.length
      ? recommendationDetail(id, advice)
      : empty("done", "This is settled", "It no longer waits for anybody.");
  });
}

/** @param {string} label @param {View[]} rows @param {number} [total] */
const group = (label, rows, total = rows.length) => rows.length > 0 && h("section", { key: label }, groupHead(label, total), rows);

/** @param {Inbox} inbox @param {Place} place */
function waiting({ total, questions, changeRequests, recommendations, memories, memoryCount, counting }, place) {
  if (!total && counting) return h(".loading", "Counting…");
  if (!total)
    return empty(
      "done",
      "Nothing waits for you",
      "Change requests, questions from team runs and policy, the guard's recommendations and memories to verify arrive here.",
    );
  const asked = Object.entries(QUESTIONS).map(([kind, { plural, mark, tone }]) => {
    const line = (/** @type {Inbox["questions"][number]} */ q) =>
      row({ ...place("question", q.id), lead: toned(mark, tone, kind), title: q.title, meta: h("span", q.asker), end: time(q.askedAt) });
    return group(plural, questions.filter((q) => q.kind === kind).map(line));
  });
  const advice = recommendations.map((r) =>
    row({ ...place("advice", r.rule), lead: icon("rule"), title: `Tighten ${r.rule}`, meta: h("span.inbox-line", capital(r.message)) }),
  );
  const slips = memories.map((slip) => memoryRow(slip, place("memory", slip.id).href, place("memory", slip.id).current));
  return [
    asked,
    group(
      "Change requests",
      changeRequests.map((request) => changeRow(request, place)),
    ),
    group("Guard recommendations", advice),
    group("Memories to verify", slips, memoryCount),
    memoryCount > slips.length && h("a.padded", { href: href(["memory"], { tray: "review" }) }, `All ${number(memoryCount)} in Memory`),
  ];
}

/** @param {Inbox["changeRequests"][number]} request @param {Place} place */
function changeRow({ id, status, title, author, operations, createdAt, verdict }, place) {
  const lead = status === "draft" ? icon("branch") : status === "approved" ? toned("done", "good", status) : toned("failed", "plain", status);
  const meta = [h("span", author), h("span", verdict ? `${capital(status)} by ${verdict.by}` : count(operations, "edit"))];
  return row({ ...place("change", id), lead, title, meta, end: time(verdict?.at ?? createdAt) });
}

/** @param {Place} place */
function past(place) {
  return loaded(read("list_change_requests", {}, ["changes"]), ({ changeRequests }) => {
    const closed = changeRequests.filter((request) => request.status !== "draft");
    if (!closed.length) return empty("branch", "No request is settled yet", "Those that you approve or reject are kept here, with the reason.");
    return paged(closed, 50, (part) => part.map((request) => changeRow(request, place)));
  });
}
