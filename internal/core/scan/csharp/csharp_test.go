package csharp_test

import (
	"testing"

	"abumi/internal/core/scan/csharp"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", csharp.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", csharp.Language()) }
