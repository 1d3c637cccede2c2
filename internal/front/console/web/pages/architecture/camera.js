// Pan and zoom. The camera lives outside the view, so that nothing that arrives from the server can move it.

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

const MARGIN = 24;
/** The smallest scale at which a picture is first shown. Below it, text cannot be read. */
const LEGIBLE = 0.55;
/** How far a pointer may slip and still be a click. */
const SLIP = 4;

const camera = { x: 0, y: 0, scale: 1 };
/** @type {Element | undefined} */
let canvas;
let size = { width: 0, height: 0 };

function apply() {
  canvas?.firstElementChild?.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
}

/** Notes how large the picture now is. @param {{width: number, height: number}} picture */
export function resize(picture) {
  size = picture;
}

/** Shows the whole picture, or its top if that would make it smaller than least. */
export function fit(least = 0) {
  const room = canvas?.getBoundingClientRect();
  if (!room?.width) return;
  const whole = Math.min((room.width - MARGIN) / size.width, (room.height - MARGIN) / size.height, 1.25);
  camera.scale = Math.max(whole, least);
  camera.x = (room.width - size.width * camera.scale) / 2;
  camera.y = Math.max(MARGIN / 2, (room.height - size.height * camera.scale) / 2);
  apply();
}

/** Zooms about a point of the window, or about the middle. @param {number} factor @param {{x: number, y: number}} [at] */
export function zoom(factor, at) {
  const room = canvas?.getBoundingClientRect();
  if (!room) return;
  const x = at ? at.x - room.x : room.width / 2;
  const y = at ? at.y - room.y : room.height / 2;
  const by = Math.min(4, Math.max(0.15, camera.scale * factor)) / camera.scale;
  Object.assign(camera, { x: x - (x - camera.x) * by, y: y - (y - camera.y) * by, scale: camera.scale * by });
  apply();
}

/** @param {number} dx @param {number} dy */
function pan(dx, dy) {
  camera.x += dx;
  camera.y += dy;
  apply();
}

/** Pans just enough to bring a shape into sight. @param {Element | null | undefined} shape */
function reveal(shape) {
  const room = canvas?.getBoundingClientRect();
  const box = shape?.getBoundingClientRect();
  if (!room || !box) return;
  const shift = (/** @type {number} */ before, /** @type {number} */ after) => (before < 0 ? MARGIN - before : after < 0 ? after - MARGIN : 0);
  pan(shift(box.left - room.left, room.right - box.right), shift(box.top - room.top, room.bottom - box.bottom));
}

/** Keeps the selected box in sight when the panel takes its room. */
export const revealSelected = () => reveal(canvas?.querySelector(".box[aria-current]"));

function showFirst() {
  fit(LEGIBLE);
  revealSelected();
}

/** Makes an svg element follow drags, pinches, the wheel and the arrow keys. @param {HTMLElement} element */
export function attach(element) {
  canvas = element;
  showFirst();
  followPointers(element);
  element.addEventListener("focusin", ({ target }) => target instanceof Element && target.matches(".box:focus-visible") && reveal(target));
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
    else pan(-event.deltaX, -event.deltaY);
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    pan(60 * (step[0] ?? 0), 60 * (step[1] ?? 0));
  });
  addEventListener("resize", showFirst); // a phone that is turned would lose sight of the picture
  return () => removeEventListener("resize", showFirst);
}

/** @param {HTMLElement} element */
function followPointers(element) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let travelled = 0;
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    travelled = 0;
  });
  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    travelled += Math.hypot(event.x - last.x, event.y - last.y);
    if (travelled <= SLIP) return;
    element.setPointerCapture(event.pointerId); // the click then goes to the canvas, and not to a box
    if (other) zoom(Math.hypot(event.x - other.x, event.y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1), other);
    else pan(event.x - last.x, event.y - last.y);
  });
  element.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  element.addEventListener("dragstart", (event) => event.preventDefault());
}
