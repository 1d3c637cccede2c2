// Package version names the running build.
package version

import "runtime/debug"

// String returns the version that the Go toolchain stamped from git, or "devel" if it stamped none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
