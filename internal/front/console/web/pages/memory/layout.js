// Lays a graph out as trees, one for each connected part. A node's column is its distance from the
// root, so every edge joins the same column or the next, and runs in a gutter without crossing a box.

/** @typedef {{column: number, row: number}} Place */

/**
 * @param {Array<[string, string]>} edges
 * @param {string} [first] the root of its part; the others' is the node in their middle
 * @returns {Array<Map<string, Place>>} the largest part first
 */
export function layOut(edges, first) {
  /** @type {Map<string, string[]>} */
  const neighbours = new Map();
  for (const [a, b] of edges) {
    neighbours.set(a, [...(neighbours.get(a) ?? []), b]);
    neighbours.set(b, [...(neighbours.get(b) ?? []), a]);
  }
  /** @type {Array<Map<string, Place>>} */
  const parts = [];
  for (const id of neighbours.keys()) {
    if (parts.some((part) => part.has(id))) continue;
    const trees = [...spanningTree(id, neighbours).keys()].map((root) => ({ root, places: place(root, spanningTree(root, neighbours)) }));
    const depth = (/** @type {(typeof trees)[number]} */ tree) =>
      tree.root === first ? 0 : Math.max(...[...tree.places.values()].map((p) => p.column));
    parts.push(trees.reduce((best, tree) => (depth(tree) < depth(best) ? tree : best)).places);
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
