package typescript

import (
	"slices"
	"strings"
)

// candidates returns what a package's exports or imports give for a key: under
// the conditions that the compiler sets, and then under any, since a bundler may set any.
func candidates(table node, key string, q request) [2][]string {
	isSet := func(condition string) bool {
		switch condition {
		case "types", "node", "default":
			return true
		case "import":
			return q.form == formImport
		case "require":
			return q.form == formRequire
		}
		return slices.Contains(q.config.conditions, condition)
	}
	return [2][]string{lookUp(table, key, isSet), lookUp(table, key, func(string) bool { return true })}
}

// lookUp returns every target that exports or imports give for a key, in their order.
func lookUp(table node, key string, isSet func(condition string) bool) []string {
	value, star := entry(table, key)
	targets, _ := collect(nil, value, isSet)
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", star)
	}
	return targets
}

// entry returns the value of the key itself, or else of the most particular pattern with what its star stands for.
func entry(table node, key string) (value node, star string) {
	best, hasPaths := "", false
	for m, v := range table.members() {
		if m.name == key {
			return v, ""
		}
		hasPaths = hasPaths || strings.HasPrefix(m.name, ".")
		if s, ok := matchStar(m.name, key); ok && moreParticular(m.name, best) {
			best, value, star = m.name, v, s
		}
	}
	if key == "." && !hasPaths { // the table is that one entry
		return table, ""
	}
	return value, star
}

func moreParticular(a, b string) bool {
	starA, starB := strings.IndexByte(a, '*'), strings.IndexByte(b, '*')
	return starA > starB || starA == starB && len(a) > len(b)
}

// collect appends the targets in a value, up to a null, which withholds the entry.
func collect(targets []string, value node, isSet func(string) bool) (all []string, withheld bool) {
	if target := value.text(); target != "" {
		return append(targets, target), false
	}
	for _, fallback := range value.elements() {
		targets, _ = collect(targets, fallback, isSet)
	}
	for condition, v := range value.members() {
		if !isSet(condition.name) {
			continue
		}
		if targets, withheld = collect(targets, v, isSet); withheld {
			return targets, true
		}
	}
	return targets, value.isNull()
}
