package corpus

// Effect is a TypeScript corpus whose doc comments are full of import statements.
func Effect() Package { return Tarball("effect", "3.19.0").In("src") }

// Monaco is the large JavaScript corpus.
func Monaco() Package { return Tarball("monaco-editor", "0.58.0").In("esm") }
