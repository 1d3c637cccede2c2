package op

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEachDefinedOperationIsListed(t *testing.T) {
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source.Write(data)
	}
	listed := map[string]bool{}
	for _, o := range All() {
		if listed[o.Name] {
			t.Errorf("two operations are called %s", o.Name)
		}
		listed[o.Name] = true
	}
	defined := regexp.MustCompile(`Define\(Spec\{\s*Name: +"(\w+)"`).FindAllStringSubmatch(source.String(), -1)
	for _, match := range defined {
		if !listed[match[1]] {
			t.Errorf("%s is defined, and All does not list it", match[1])
		}
	}
	if len(defined) == 0 {
		t.Error("no definition was found")
	}
}
