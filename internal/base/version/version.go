// Package version names the running build.
package version

import "runtime/debug"

// release is set by the linker in a packaged build.
var release string

// String returns the release's version, or else the one that the Go toolchain stamped from git, or else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
