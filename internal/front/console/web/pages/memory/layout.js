// Lays a graph out as trees, one for each connected part. A node's column is its distance from the
// root, so every edge joins the same column or the next, and runs in a gutter without crossing a box.

/** @typedef {{column: number, row: number}} Place */

/**
 * @param {Array<[string, string]>} edges
 * @param {string} [first] the root of its part; the others' is their busiest node
 * @returns {Array<Map<string, Place>>} the largest part first
 */
export function layOut(edges, first) {
  /** @type {Map<string, string[]>} */
  const neighbours = new Map();
  for (const [a, b] of edges) {
    neighbours.set(a, [...(neighbours.get(a) ?? []), b]);
    neighbours.set(b, [...(neighbours.get(b) ?? []), a]);
  }
  const weight = (/** @type {string} */ id) => (id === first ? edges.length + 1 : (neighbours.get(id)?.length ?? 0));
  /** @type {Array<Map<string, Place>>} */
  const parts = [];
  for (const root of [...neighbours.keys()].sort((a, b) => weight(b) - weight(a))) {
    if (!parts.some((part) => part.has(root))) parts.push(place(root, spanningTree(root, neighbours)));
  }
  return parts.sort((a, b) => b.size - a.size);
}

/** Returns each node's children, breadth first. @param {string} root @param {Map<string, string[]>} neighbours */
function spanningTree(root, neighbours) {
  /** @type {Map<string, string[]>} */
  const children = new Map([[root, []]]);
  for (const [id, own] of children) {
    for (const next of neighbours.get(id) ?? []) {
      if (children.has(next)) continue;
      children.set(next, []);
      own.push(next);
    }
  }
  return children;
}

/** Gives each leaf a row, and puts each parent in the middle of its children. @param {string} root @param {Map<string, string[]>} children */
function place(root, children) {
  /** @type {Map<string, Place>} */
  const places = new Map();
  let leaves = 0;
  /** @param {string} id @param {number} column @returns {number} */
  const visit = (id, column) => {
    const at = { column, row: 0 };
    places.set(id, at);
    const rows = (children.get(id) ?? []).map((child) => visit(child, column + 1));
    at.row = rows.length ? (Math.min(...rows) + Math.max(...rows)) / 2 : leaves++;
    return at.row;
  };
  visit(root, 0);
  return places;
}
