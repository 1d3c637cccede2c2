package curly

// reserves reports whether word can never be a name. For C# it adds the contextual
// keywords that stand between two expressions, where a name would make a declaration.
func (d Dialect) reserves(word string) bool {
	switch word {
	case "if", "else", "for", "while", "return", "break", "continue", "true", "false":
		return true
	case "do", "try", "class", "interface", "this", "null", "throw":
		return d != Rust
	case "abstract", "case", "catch", "default", "finally", "new", "private", "protected", "public", "switch", "volatile",
		"void", "byte", "char", "short", "int", "long", "float", "double", "goto":
		return d == Java || d == CSharp
	case "static", "enum", "const":
		return d != Kotlin
	case "as", "in":
		return d != Java
	case "package", "super":
		return d == Java || d == Kotlin
	case "is", "object", "when":
		return d == Kotlin || d == CSharp
	case "struct", "extern", "unsafe", "ref", "where":
		return d == CSharp || d == Rust
	case "assert", "boolean", "extends", "final", "implements", "import", "instanceof", "native", "strictfp",
		"synchronized", "throws", "transient":
		return d == Java
	case "fun", "val", "var", "typealias":
		return d == Kotlin
	case "base", "bool", "checked", "decimal", "delegate", "event", "explicit", "fixed", "foreach", "implicit", "internal",
		"lock", "namespace", "operator", "out", "override", "params", "readonly", "sbyte", "sealed", "sizeof", "stackalloc",
		"string", "typeof", "uint", "ulong", "unchecked", "ushort", "using", "virtual",
		"and", "or", "not", "with", "await", "select", "orderby", "equals", "ascending", "descending", "into", "by", "on":
		return d == CSharp
	case "fn", "impl", "let", "loop", "match", "mod", "move", "mut", "pub", "trait", "type", "use":
		return d == Rust
	}
	return false
}
