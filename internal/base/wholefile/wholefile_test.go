package wholefile_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"abumi/internal/base/wholefile"
)

func TestOfSeveralDraftsOneLandsAndNoneStays(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	stage := func(content string) wholefile.Draft {
		d, err := wholefile.Stage(root, "a/file", strings.NewReader(content), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	first, second, third := stage("first"), stage("second"), stage("third")
	stage("of a killed process")
	if err := errors.Join(first.Create(), second.Replace()); err != nil {
		t.Error(err)
	}
	if err := third.Create(); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second creation gave %v", err)
	}
	content, _ := root.ReadFile("a/file")
	if entries, _ := fs.ReadDir(root.FS(), "a"); len(entries) != 1 || string(content) != "first" {
		t.Errorf("the folder has %v, and the file %q", entries, content)
	}
}
