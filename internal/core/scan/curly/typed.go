package curly

// This file holds what Java and C# have in common: a declaration is a type and then a name.

// AfterType returns the token after the type arguments and the marks of arrays, pointers
// and nullable types that follow a type's name at i.
func (f *File) AfterType(i int) int {
	i, _ = f.Angles(i)
	for range MaxDepth {
		switch kind := f.Kind(i); {
		case kind == '[' && (f.Kind(i+1) == ']' || f.Kind(i+1) == ','):
			i = f.Next(i)
		case f.dialect == Java && kind == Dots,
			f.dialect == CSharp && (kind == '?' || kind == '*') && f.Touches(i) && (!f.Touches(i+1) || f.Kind(i+1) != Ident):
			i++
		default:
			return i
		}
	}
	return i
}

// Cast reports whether the tokens from i up to end are the type of a cast.
func (f *File) Cast(i, end int) bool {
	if f.Kind(i-1) != '(' || f.Kind(end) != ')' || f.Kind(i-2) == Ident || f.Kind(i-2) == '>' && f.Touches(i-1) {
		return false
	}
	if f.control(i - 2) {
		return false
	}
	switch f.Kind(end + 1) {
	case Ident, String, Number, '(', '!', '~':
		return true
	case Keyword:
		switch f.Text(end + 1) {
		case "is", "as", "instanceof", "with", "and", "or":
			return false
		}
		return true
	}
	return false
}

// FollowsType reports whether the name at i follows what may be a type, as a declared name does.
func (f *File) FollowsType(i int) bool {
	switch f.Kind(i - 1) {
	case Ident:
		return !f.modifier(i-1) && f.Kind(i-2) != '@'
	case '>':
		return f.Kind(i-2) != Ident && f.Kind(i-2) != Number || f.Touches(i-1)
	case ']':
		return f.Kind(i-2) == '[' || f.Kind(i-2) == ','
	case Dots:
		return f.dialect == Java
	case '?', '*':
		return f.dialect == CSharp && f.Touches(i-1) && !f.Touches(i)
	case ')': // a tuple, unless it is a cast or a condition
		return f.dialect == CSharp && f.Kind(i-3) != '(' && f.Kind(i-3) != '.' && !f.control(f.Pair(i-1)-1)
	case Keyword:
		switch f.Text(i - 1) {
		case "void", "boolean", "bool", "byte", "sbyte", "char", "short", "ushort", "int", "uint", "long", "ulong",
			"float", "double", "decimal", "string", "object":
			return true
		}
	}
	return false
}

// Variable reports whether the name at i declares a variable, a parameter, a field or a property.
func (f *File) Variable(i int) bool {
	arrow, up := Arrow, f.Up(i)
	if f.dialect == CSharp {
		arrow = FatArrow
	}
	switch {
	case f.FollowsType(i):
		return true
	case f.Kind(i+1) == arrow:
		return !f.Word(i-1, "case")
	case f.Kind(up) == '(':
		return f.Kind(f.Next(up)) == arrow
	}
	return f.dialect == Java && f.Kind(i-1) == ',' && f.Kind(i+1) == '='
}

// modifier reports whether the name at i is a contextual keyword that may precede a type or an expression.
func (f *File) modifier(i int) bool {
	switch f.Text(i) {
	case "yield", "when", "permits", "sealed", "async", "partial", "required", "scoped":
		return true
	case "file":
		return f.dialect == CSharp
	}
	return false
}

// control reports whether token i is a keyword that takes an expression in parentheses.
func (f *File) control(i int) bool {
	switch f.Text(i) {
	case "if", "while", "for", "foreach", "lock", "using", "switch", "when", "synchronized":
		return true
	}
	return false
}
