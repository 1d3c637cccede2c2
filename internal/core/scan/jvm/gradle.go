package jvm

import (
	"bytes"
	"path"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
)

func isGradleBuild(file string) bool {
	name, _ := strings.CutSuffix(path.Base(file), ".kts")
	return name == "build.gradle"
}

// script is a Gradle build script, in Kotlin or Groovy. It is read, never run.
type script struct{ *curly.File }

func scanScript(src []byte) script {
	// Groovy quotes strings either way. As Java, a star after a slash in a pattern nests no comment.
	return script{curly.Scan(curly.Java, bytes.ReplaceAll(text.Decode(src), []byte("'"), []byte(`"`)))}
}

// text returns the content of the string at i, or "".
func (s script) text(i int) string {
	if s.Kind(i) != curly.String {
		return ""
	}
	return strings.Clone(strings.Trim(s.Text(i), `"`))
}

// within returns the name of the block that token i stands in, looking through calls.
func (s script) within(i int) string {
	for range curly.MaxDepth {
		if i = s.Up(i); s.Kind(i) != '(' && s.Kind(i) != '[' {
			break
		}
	}
	return s.Text(i - 1)
}

// readGradle reads the dependencies that a script names by their coordinates.
// Those that it takes from a version catalogue are listed by the catalogue.
func readGradle(file string, src []byte) (scan.Manifest, error) {
	s := scanScript(src)
	defer s.Close()
	m := scan.Manifest{}
	if dir := path.Dir(file); dir != "." {
		m.Name = path.Base(dir)
	}
	configuration := ""
	for i := range s.Len() {
		if s.Text(i) == "description" && s.Up(i) < 0 && s.Kind(i+1) == '=' {
			m.Description = s.text(i + 2)
		}
		switch block := s.within(i); {
		case block == "plugins" || s.Text(i-2) == "plugin":
			m.Executable = m.Executable || pluginBuildsProgram(strings.Trim(s.Text(i), `"`))
		case block != "dependencies":
		case s.Kind(i) == curly.Ident && s.Kind(s.Up(i)) == '{' && (s.StartsLine(i) && s.Kind(i-1) != ',' || s.Kind(i-1) == '{' || s.Kind(i-1) == ';'):
			configuration = strings.ToLower(s.Text(i))
		default:
			if name := s.coordinates(i); name != "" {
				dev := strings.Contains(configuration, "test") || configuration == "classpath" || strings.HasSuffix(configuration, "annotationprocessor")
				m.Dependencies = append(m.Dependencies, scan.Dependency{Name: name, Line: s.Import(i, "", 0).Line, Dev: dev})
			}
		}
	}
	return m, nil
}

// coordinates returns the "group:artifact" of the dependency that starts at token i, or "".
func (s script) coordinates(i int) string {
	switch {
	case s.Text(i) == "group" && s.Text(i+4) == "name":
		return s.text(i+2) + ":" + s.text(i+6)
	case s.Text(i) == "kotlin" && s.text(i+2) != "":
		return "org.jetbrains.kotlin:kotlin-" + s.text(i+2)
	case s.Kind(i-1) == '(' && strings.Contains(s.text(i), ".") && !strings.ContainsAny(s.text(i), ":/") && s.text(i+2) != "" && s.Text(i-2) != "files":
		return s.text(i) + ":" + s.text(i+2)
	}
	return withoutVersion(s.text(i))
}

// withoutVersion returns the "group:artifact" of coordinates, or "" for any other text.
func withoutVersion(coordinates string) string {
	group, rest, _ := strings.Cut(coordinates, ":")
	artifact, _, _ := strings.Cut(rest, ":")
	if group == "" || artifact == "" || strings.ContainsAny(group+artifact, " /") {
		return ""
	}
	return group + ":" + artifact
}

func pluginBuildsProgram(id string) bool {
	switch id {
	case "application", "war", "org.springframework.boot", "com.android.application", "io.quarkus", "io.micronaut.application", "io.ktor.plugin":
		return true
	}
	return false
}

// gradleProjects returns the paths of the projects that a script refers to.
func gradleProjects(src []byte) []string {
	s := scanScript(src)
	defer s.Close()
	var paths []string
	for i := range s.Len() {
		switch {
		case strings.HasPrefix(s.text(i), ":"):
			paths = append(paths, s.text(i))
		case s.Text(i) == "projects":
			paths = append(paths, strings.Clone(s.Text(s.Chain(i, '.')-1)))
		}
	}
	return paths
}
