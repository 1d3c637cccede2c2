package graph

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Manifest is a go.mod, package.json or the like, with what it declares.
type Manifest struct {
	scan.Manifest
	Path     string
	Language *scan.Language
	Err      error // why some or all of it could not be read
}

// Manifests returns every manifest that the tree does not ignore, in byte order of path.
func (s *Scanner) Manifests() ([]Manifest, error) {
	files, err := s.tree.Files()
	if err != nil {
		return nil, err
	}
	var manifests []Manifest
	for _, p := range files {
		if m, ok := s.Manifest(p); ok {
			manifests = append(manifests, m)
		}
	}
	return manifests, nil
}

// Manifest reads the one file at path, and reports whether its name is that of a manifest.
func (s *Scanner) Manifest(path string) (Manifest, bool) {
	for _, l := range Languages() {
		for _, format := range l.Manifests {
			if !format.Matches(path) || s.omitted(l, path) {
				continue
			}
			m := Manifest{Path: path, Language: l}
			var data []byte
			if data, _, m.Err = tree.ReadInto(s.tree, path, nil, MaxFileSize); m.Err == nil {
				m.Manifest, m.Err = format.Read(path, scan.Text(data))
			}
			return m, true
		}
	}
	return Manifest{}, false
}
