//go:build clients

package console

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/front/demo"
)

const markup = `# 10. Templates escape <img src=x onerror=alert(1)>

## Status

Proposed

## Decision

<script>alert(1)</script>

Never [this link](javascript:alert(1)), nor ![a picture](https://example.com/pixel.png), nor <b onmouseover=alert(1)>bold</b>.
`

// newShop returns the demo's shop, with a decision that is full of markup.
func newShop(t *testing.T, abumi string) *demo.Shop {
	shop, err := demo.Furnish(t.Context(), abumi, t.Output())
	check(t, err)
	t.Cleanup(shop.Close)
	check(t, os.WriteFile(filepath.Join(shop.Root(), "docs/adr/0010-markup.md"), []byte(markup), 0o644))
	return shop
}

func demoLeavesNothing(t *testing.T, abumi string) {
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), abumi, "demo", "--open")
	cmd.Dir, cmd.Stderr = home, t.Output()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "BROWSER=true"}
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	if link, _ := bufio.NewReader(stdout).ReadString('\n'); !strings.Contains(link, "/#signin=") {
		t.Errorf("the demo printed %q, and no link", link)
	}
	check(t, cmd.Process.Signal(os.Interrupt))
	check(t, cmd.Wait())
	if left, err := os.ReadDir(home); len(left) > 0 || err != nil {
		t.Errorf("the demo left %v behind: %v", left, err)
	}
}
