package python

const flag = "TYPE_CHECKING"

// block is a branch of an if statement that tests TYPE_CHECKING.
type block struct {
	indent   int
	typeOnly bool // this branch, or one around it, never runs
	negated  bool // it is the later branches that never run
}

func (r *reader) typeOnly() bool { return len(r.blocks) > 0 && r.blocks[len(r.blocks)-1].typeOnly }

// closeBlocks ends the branches that the present line is no longer in, and opens the one after "if not TYPE_CHECKING".
func (r *reader) closeBlocks() {
	for n := len(r.blocks) - 1; n >= 0 && r.blocks[n].indent >= r.indent; n-- {
		b := r.blocks[n]
		r.blocks = r.blocks[:n]
		if b.negated && b.indent == r.indent && (r.is("else") || r.is("elif")) {
			r.blocks = append(r.blocks, block{indent: r.indent, typeOnly: true, negated: true})
			return
		}
	}
}

// openBlock looks at a condition, through a copy of the lexer. The branch is for
// type checkers if TYPE_CHECKING must hold: alone, or joined to others by "and".
func (r *reader) openBlock(l lexer) {
	var tested, negated, joined bool
	for brackets, not := 0, false; !l.is(":") || brackets > 0; l.next() {
		switch {
		case l.kind == end, l.is("or"), l.is("="), l.is("if"), l.is("elif"), l.kind == newline && brackets <= 0:
			return
		case l.is(flag) || l.isAny(r.flagNames):
			tested, negated = true, not
		case l.is("not"):
			not = !not
		case l.is("and"):
			joined, not = true, not && brackets > 0
		case l.kind == mark:
			brackets += bracket(l.src[l.start])
		}
	}
	if tested && (!negated || !joined) {
		r.blocks = append(r.blocks, block{indent: r.indent, typeOnly: !negated || r.typeOnly(), negated: negated})
	}
}
