// Views are plain trees, made afresh at each redraw and patched into the document.
// A node that stays is left where it is, so focus, selection, scroll and half-typed text survive.

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {{tag?: Tag, children: Map<string, ChildNode>, leave?: unknown}} Drawn */
/** @type {WeakMap<Node, Drawn>} */
const drawn = new WeakMap();
/** @type {Array<() => void>} */
const arrivals = [];
let draw = () => {};
let due = false;

/**
 * Describes an element, as in `h("a.row.quiet", {href}, "text")`. The props may be left out.
 * @param {string} selector
 * @param {Props | View} [first]
 * @param {View[]} rest
 * @returns {Tag}
 */
export function h(selector, first, ...rest) {
  const [name = "", ...classes] = selector.split(".");
  const given = isProps(first);
  const props = given ? { ...first } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || undefined;
  return { name: name || "div", props, children: given ? rest : [first, ...rest] };
}

/** @param {Props | View} value @returns {value is Props} */
function isProps(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !("children" in value);
}

/** Makes `redraw` show a view in root. @param {Element} root @param {() => View} view */
export function start(root, view) {
  /** @type {Drawn} */
  const state = { children: new Map() };
  draw = () => {
    due = false;
    patchChildren(root, state, [view()]);
    for (const arrive of arrivals.splice(0)) arrive();
  };
  draw();
}

/** Draws again before the next frame. */
export function redraw() {
  if (!due) requestAnimationFrame(draw);
  due = true;
}

/**
 * Names each child by its key, or else by its place, which a sibling that comes and goes does not shift.
 * @param {View[]} views @param {string} place @param {Map<string, Tag | string>} named
 */
function flatten(views, place = "", named = new Map()) {
  views.forEach((view, i) => {
    if (Array.isArray(view)) flatten(view, `${place}${i}.`, named);
    else if (typeof view === "number" || (view && typeof view === "string")) named.set(place + i, String(view));
    else if (view && typeof view === "object") {
      const key = `${view.name} ${place}=${view.props.key}`;
      named.set(view.props.key === undefined || named.has(key) ? `${view.name} ${place}${i}` : key, view);
    }
  });
  return named;
}

/** @param {Element} parent @param {Drawn} state @param {View[]} views */
function patchChildren(parent, state, views) {
  const wanted = flatten(views);
  for (const [key, node] of state.children) {
    if (wanted.has(key)) continue;
    state.children.delete(key);
    release(node);
    node.remove();
  }
  let next = parent.firstChild;
  for (const [key, view] of wanted) {
    const node = state.children.get(key) ?? create(parent, view);
    state.children.set(key, node);
    if (typeof view !== "string") patch(/** @type {HTMLElement} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
    // Moving a node drops its focus, so those in its way move instead, when their turn comes.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Element} parent @param {Tag | string} view @returns {ChildNode} */
function create(parent, view) {
  if (typeof view === "string") return document.createTextNode(view);
  const vector = view.name === "svg" || (parent.namespaceURI === SVG && parent.localName !== "foreignObject");
  return vector ? document.createElementNS(SVG, view.name) : document.createElement(view.name);
}

/** @param {Node} node */
function release(node) {
  const state = drawn.get(node);
  if (typeof state?.leave === "function") state.leave();
  state?.children.forEach(release);
}

/** @param {HTMLElement} element @param {Tag} tag */
function patch(element, tag) {
  /** @type {Drawn} */
  const state = drawn.get(element) ?? { children: new Map() };
  const old = state.tag;
  if (old === tag) return; // a view that its maker kept has not changed
  state.tag = tag;
  drawn.set(element, state);
  patchChildren(element, state, tag.children);
  for (const name in { ...old?.props, ...tag.props }) {
    if (old?.props[name] !== tag.props[name]) setProp(element, name, tag.props, old?.props ?? {});
  }
  if (!old && tag.props.mount) {
    arrivals.push(() => {
      state.leave = tag.props.mount?.(element);
    });
  }
}

/** @param {HTMLElement} element @param {string} name @param {Props} props @param {Props} old */
function setProp(element, name, props, old) {
  const value = props[name];
  if (name === "key" || name === "mount") return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch);
  else if (name === "style") setStyle(element, props.style ?? {}, old.style ?? {});
  else if (name === "value" && "form" in element) {
    if (element !== document.activeElement) Object.assign(element, { value: value ?? "" });
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
}

/** @param {HTMLElement} element @param {Query} style @param {Query} old */
function setStyle(element, style, old) {
  for (const name in { ...old, ...style }) {
    if (style[name] !== old[name]) element.style.setProperty(name, String(style[name] ?? ""));
  }
}

/** @param {Event} event */
function dispatch(event) {
  const listener = drawn.get(/** @type {Node} */ (event.currentTarget))?.tag?.props[`on${event.type}`];
  if (typeof listener === "function") listener(event);
  redraw();
}
