// The stream of events that says when to read again.

import { refresh } from "./data.js";
import { redraw } from "./dom.js";

/** @type {{state: "connecting" | "live" | "lost"}} */
export const connection = { state: "connecting" };

/** @type {EventSource | undefined} */
let stream;
let project = "";
let retry = 0;
let pause = 0;

/** Follows a project's events, and no other's. @param {string} id */
export function follow(id) {
  if (id === project) return;
  project = id;
  connect();
}

function connect() {
  clearTimeout(retry);
  stream?.close();
  // A browser gives a site six connections, so a tab that nobody sees gives its own back.
  if (!project || document.hidden) return;
  stream = new EventSource(`/api/v1/events?projectId=${encodeURIComponent(project)}`);
  stream.onopen = () => {
    connection.state = "live";
    pause = 0;
    refresh(); // whatever changed while nobody listened
    redraw();
  };
  stream.onmessage = (event) => refresh(JSON.parse(event.data).topic);
  stream.onerror = lose;
}

function lose() {
  stream?.close();
  if (connection.state !== "lost") refresh(); // shows whether the key still counts
  connection.state = "lost";
  pause = Math.min(pause + 500, 4000);
  retry = setTimeout(connect, pause);
  redraw();
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("offline", lose);
