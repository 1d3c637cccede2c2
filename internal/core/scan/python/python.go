// Package python reads Python modules, stubs and notebooks.
package python

import "abumi/internal/core/scan"

// Language returns Python.
func Language() *scan.Language {
	return &scan.Language{
		Name:        "python",
		Extensions:  []string{".py", ".pyi", ".pyw", ".ipynb"},
		Read:        func(string, []byte) scan.Facts { return scan.Facts{} },
		NewResolver: func(scan.Project) scan.Resolver { return resolver{} },
		IsTest:      func(string) bool { return false },
		Outline:     func(string, []byte) scan.Outline { return scan.Outline{} },
	}
}

type resolver struct{}

func (resolver) Resolve(string, *scan.Facts) []scan.Edge { return nil }
