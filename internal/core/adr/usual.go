package adr

import "abumi/internal/core/tree"

// UsualFolders returns the folders with a usual name at the root and in its
// documentation. Unlike [Folders] it does not walk the tree. It is never nil.
func UsualFolders(t tree.Tree) []string {
	folders := []string{}
	for _, dir := range []string{".", "doc", "doc/architecture", "docs", "docs/architecture"} {
		for _, entry := range t.List(dir) {
			if entry.Type == tree.Dir && isUsualName(entry.Name) {
				folders = append(folders, tree.Join(dir, entry.Name))
			}
		}
	}
	return folders
}
