package typescript

import "strings"

// framework returns the package that defines an alias, in settings that it generates or
// keeps to itself, and the folders that the alias stands for: none if the framework supplies the module.
func framework(alias string) (name string, folders []string) {
	switch alias {
	case "$lib":
		return "@sveltejs/kit", []string{"src/lib"}
	case "$app", "$env", "$service-worker":
		return "@sveltejs/kit", nil
	case "~", "@":
		return "nuxt", []string{"app", "."}
	case "~~", "@@":
		return "nuxt", []string{"."}
	case "#shared":
		return "nuxt", []string{"shared"}
	case "#app", "#imports", "#components", "#build":
		return "nuxt", nil
	case "~icons":
		return "unplugin-icons", nil
	case "@site":
		return "@docusaurus/core", []string{"."}
	}
	return "", nil
}

// byConvention places a specifier that the package's framework or bundler answers for, and reports whether one does.
func (r *resolver) byConvention(q request) (to place, ok bool) {
	alias, rest, _ := strings.Cut(q.spec, "/")
	name, folders := framework(alias)
	switch {
	case alias == "" && rest != "":
		folders = []string{".", "public"} // what Vite serves
	case name == "" || r.declarer(q.dir, name) == nil:
		return place{}, false
	case folders == nil:
		return place{external: q.spec}, true
	}
	for _, folder := range folders {
		if to = r.at(join(q.dir, folder+"/"+rest), q.config); to != (place{}) {
			break
		}
	}
	return to, true
}
