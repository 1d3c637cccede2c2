package scan

// ManifestFormat reads one kind of file in which a project declares itself.
type ManifestFormat struct {
	// Matches says whether the file at path is of this format, by its name alone.
	Matches func(path string) bool
	// Read returns what it could read, with an error if the file is malformed.
	Read func(path string, src []byte) (Manifest, error)
}

// Manifest is what a go.mod, package.json or the like declares.
type Manifest struct {
	Name         string // empty if the file declares no unit of its own, as a requirements file does not
	Description  string
	Executable   bool // it builds or installs a program
	Dependencies []Dependency
}

// Dependency is one outside package that a manifest names.
type Dependency struct {
	Name string // as the ecosystem writes it: "github.com/lib/pq", "@scope/name", "group:artifact"
	Line int
	Dev  bool // needed only to build or test
}
