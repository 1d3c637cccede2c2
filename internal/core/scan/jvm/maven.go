package jvm

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/xmlfile"
)

// readPOM reads a pom.xml with its profiles. Versions that it only manages are no dependencies.
func readPOM(_ string, src []byte) (scan.Manifest, error) {
	pom, err := xmlfile.Parse(src)
	m := scan.Manifest{
		Name:        pom.Value("artifactId"),
		Description: text.Line(pom.Value("description")),
		Executable:  pom.Value("packaging") == "war",
	}
	properties := map[string]string{"project.groupId": cmp.Or(pom.Value("groupId"), pom.Value("parent", "groupId"))}
	for _, group := range pom.Find("properties") {
		for _, property := range group.Children {
			properties[property.Name] = property.Text
		}
	}
	for _, part := range append(pom.Find(), pom.Find("profiles", "profile")...) {
		for _, d := range part.Find("dependencies", "dependency") {
			for _, artifact := range d.Find("artifactId") {
				name := expand(d.Value("groupId"), properties) + ":" + expand(artifact.Text, properties)
				m.Dependencies = append(m.Dependencies, scan.Dependency{Name: name, Line: artifact.Line, Dev: d.Value("scope") == "test"})
			}
		}
	}
	m.Executable = m.Executable || m.Name != "" && pom.Value("packaging") != "pom" &&
		slices.ContainsFunc(pom.Find("build", "plugins", "plugin"), buildsProgram)
	return m, err
}

// expand fills in the first property that s refers to, if the file sets it.
func expand(s string, properties map[string]string) string {
	before, rest, _ := strings.Cut(s, "${")
	name, after, _ := strings.Cut(rest, "}")
	if value, ok := properties[name]; ok {
		return before + value + after
	}
	return s
}

func buildsProgram(plugin *xmlfile.Element) bool {
	switch plugin.Value("artifactId") {
	case "spring-boot-maven-plugin", "quarkus-maven-plugin", "micronaut-maven-plugin", "jib-maven-plugin":
		return true
	}
	return plugin.Value("configuration", "mainClass") != "" || plugin.Value("configuration", "archive", "manifest", "mainClass") != ""
}
