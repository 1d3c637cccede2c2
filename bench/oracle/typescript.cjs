// @ts-check
// Prints imports as the TypeScript compiler parses and resolves them. It runs in the
// project, and takes the compiler's folder and a file that lists the sources.
const [compiler, sources] = process.argv.slice(-2);
const fs = require('node:fs');
const path = require('node:path');
/** @type {typeof import('typescript')} */
const ts = require(compiler);

/** @typedef {import('typescript').Node} Node */
/** @typedef {import('typescript').ParsedCommandLine} Config */

/** @type {Map<string, Config | undefined>} */
const configs = new Map();

/** @param {string} file */
function config(file) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  if (!configs.has(file)) configs.set(file, ts.getParsedCommandLineOfConfigFile(file, {}, host));
  return configs.get(file);
}

/**
 * The options of the project that an editor would open for a file.
 * @param {string} file
 * @returns {import('typescript').CompilerOptions}
 */
function optionsOf(file) {
  const found = ts.findConfigFile(path.dirname(file), (f) => f.startsWith(process.cwd()) && fs.existsSync(f));
  const nearest = found ? config(found) : undefined;
  const referenced = (nearest?.projectReferences ?? []).map((r) => config(ts.resolveProjectReferencePath(r)));
  const owner = [nearest, ...referenced].find((c) => c?.fileNames.includes(file)) ?? nearest;
  const bundled = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  return { ...(owner?.options ?? bundled), allowJs: true, resolveJsonModule: true };
}

/**
 * The specifier and the kind of the import that a node is, if it is one.
 * @param {Node} n
 * @returns {[Node | undefined, string] | undefined}
 */
function importOf(n) {
  /** @param {boolean | undefined} typeOnly @param {Node} [names] */
  const kind = (typeOnly, names) => {
    const list = names && (ts.isNamedImports(names) || ts.isNamedExports(names)) ? [...names.elements] : [];
    return typeOnly || (list.length > 0 && list.every((e) => e.isTypeOnly)) ? 'type' : 'static';
  };
  if (ts.isImportDeclaration(n)) {
    const clause = n.importClause;
    return [n.moduleSpecifier, kind(clause?.isTypeOnly, clause?.name ?? clause?.namedBindings)];
  }
  if (ts.isExportDeclaration(n)) return [n.moduleSpecifier, kind(n.isTypeOnly, n.exportClause)];
  if (ts.isImportEqualsDeclaration(n) && ts.isExternalModuleReference(n.moduleReference)) {
    return [n.moduleReference.expression, kind(n.isTypeOnly)];
  }
  if (ts.isImportTypeNode(n) && ts.isLiteralTypeNode(n.argument)) return [n.argument.literal, 'type'];
  if (!ts.isCallExpression(n)) return undefined;
  if (n.expression.kind === ts.SyntaxKind.ImportKeyword) return [n.arguments[0], 'dynamic'];
  const isRequire = ts.isIdentifier(n.expression) && n.expression.text === 'require' && n.arguments.length === 1;
  return isRequire ? [n.arguments[0], 'static'] : undefined;
}

const edges = [];
for (const file of fs.readFileSync(sources, 'utf8').split('\n').filter(Boolean)) {
  const full = path.resolve(file);
  const options = optionsOf(full);
  const impliedNodeFormat = ts.getImpliedNodeFormatForFile(full, undefined, ts.sys, options);
  const source = ts.createSourceFile(full, ts.sys.readFile(full) ?? '', { languageVersion: ts.ScriptTarget.Latest, impliedNodeFormat }, true);
  /** @type {Node[]} */
  const stack = [source];
  while (stack.length > 0) {
    const node = /** @type {Node} */ (stack.pop());
    ts.forEachChild(node, (child) => void stack.push(child));
    const [spec, kind] = importOf(node) ?? [];
    if (!spec || !ts.isStringLiteralLike(spec)) continue;
    const mode = ts.getModeForUsageLocation(source, spec, options);
    const resolved = ts.resolveModuleName(spec.text, full, options, ts.sys, undefined, undefined, mode).resolvedModule;
    const target = path.relative('.', resolved?.resolvedFileName ?? '..').replaceAll(path.sep, '/');
    const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
    edges.push({ file, line, import: spec.text, kind, target: /^\.\.|node_modules/.test(target) ? '' : target });
  }
}
process.stdout.write(JSON.stringify(edges));
