//go:build clients

// Package console drives the console in Chromium, against the built executable. Install the
// test's packages with `npm ci` in this folder, have chromium on PATH, and run it with -tags clients.
package console

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	shots = flag.String("shots", "", "save a screenshot of every view in this `folder`")
	only  = flag.String("only", "", "run only the browser's tests that match this `pattern`")
)

func TestTypesAndLint(t *testing.T) {
	run(t, nil, "npm", "run", "--silent", "types")
	run(t, nil, "npm", "run", "--silent", "lint")
}

func TestBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("install chromium, and put it on PATH")
	}
	abumi := filepath.Join(t.TempDir(), "abumi")
	run(t, nil, "go", "build", "-o", abumi, "abumi/cmd/abumi")
	t.Run("the demo leaves nothing behind", func(t *testing.T) { demoLeavesNothing(t, abumi) })
	shop := newShop(t, abumi)
	env := []string{"ABUMI=" + abumi, "CHROMIUM=" + chromium, "SHOP=" + shop.Root(), "SHOP_HOME=" + shop.Getenv("ABUMI_HOME"), "SHOTS=" + *shots}
	env = append(env, "SHOP_MODEL="+shop.Getenv("ABUMI_LLM_URL"))
	run(t, env, "node", "--test-reporter=spec", "--test-name-pattern="+*only+".*", "console.test.js")
}

func run(t *testing.T, env []string, name string, args ...string) {
	t.Helper()
	if _, err := os.Stat("node_modules"); err != nil {
		t.Fatal("run `npm ci` in acceptance/console first")
	}
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), t.Output(), t.Output()
	check(t, cmd.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
