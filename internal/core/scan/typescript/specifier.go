package typescript

import (
	"path"
	"strings"
)

func isRelative(spec string) bool {
	return spec == "." || spec == ".." || strings.HasPrefix(spec, "./") || strings.HasPrefix(spec, "../")
}

// hasScheme reports whether spec is like "node:fs", "virtual:routes" or a URL.
func hasScheme(spec string) bool {
	scheme, _, ok := strings.Cut(spec, ":")
	return ok && len(scheme) > 1 && !strings.Contains(scheme, "/")
}

// withoutLoaders drops what speaks to the bundler, as in "raw-loader!./a.txt" and
// "./a.svg?raw", and turns backslashes into slashes as the compiler does.
func withoutLoaders(spec string) string {
	if strings.IndexByte(spec, '!') < 0 && strings.IndexByte(spec, '?') < 0 && strings.IndexByte(spec, '\\') < 0 || hasScheme(spec) {
		return spec
	}
	if !isRelative(spec) {
		spec = spec[strings.LastIndexByte(spec, '!')+1:]
	}
	spec, _, _ = strings.Cut(spec, "?")
	return strings.ReplaceAll(spec, `\`, "/")
}

// splitPackage turns "@scope/name/a" into "@scope/name" and "./a", and "name" into "name" and ".".
func splitPackage(spec string) (name, subpath string) {
	start := 0
	if strings.HasPrefix(spec, "@") {
		start = strings.IndexByte(spec, '/') + 1
	}
	if n := strings.IndexByte(spec[start:], '/'); n >= 0 {
		return spec[:start+n], "." + spec[start+n:]
	}
	return spec, "."
}

// isPackageName tells what a registry could hold from aliases such as "@/a", "~" and "$lib".
func isPackageName(name string) bool {
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		return strings.IndexByte(scoped, '/') > 0
	}
	return name != "" && strings.IndexByte("~$#.", name[0]) < 0
}

// isBuiltin reports whether Node.js has a module of this name without "node:" ahead of it.
func isBuiltin(name string) bool {
	switch name {
	case "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
		"dgram", "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector",
		"module", "net", "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl",
		"stream", "string_decoder", "sys", "timers", "tls", "trace_events", "tty", "url", "util", "v8", "vm",
		"wasi", "worker_threads", "zlib":
		return true
	}
	return false
}

// join is [path.Join], but ends in a slash where rel can only name a folder.
func join(dir, rel string) string {
	p := path.Clean(dir + "/" + rel)
	if last := rel[strings.LastIndexByte(rel, '/')+1:]; last == "" || last == "." || last == ".." {
		return p + "/"
	}
	return p
}

// within returns p relative to dir, if it is inside.
func within(dir, p string) (rest string, ok bool) {
	if dir == "." {
		return p, !isOutside(p)
	}
	return strings.CutPrefix(p, dir+"/")
}

// isOutside reports whether the clean path p leaves the project.
func isOutside(p string) bool {
	return p == ".." || strings.HasPrefix(p, "../") || strings.HasPrefix(p, "/")
}

// matchStar matches s against a pattern with one "*", and returns what that stands for.
func matchStar(pattern, s string) (star string, ok bool) {
	prefix, suffix, ok := strings.Cut(pattern, "*")
	if !ok || len(s) < len(prefix)+len(suffix) || !strings.HasPrefix(s, prefix) || !strings.HasSuffix(s, suffix) {
		return "", false
	}
	return s[len(prefix) : len(s)-len(suffix)], true
}
