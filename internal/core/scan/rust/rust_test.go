package rust_test

import (
	"testing"

	"abumi/internal/core/scan/rust"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", rust.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", rust.Language()) }
