package jvm_test

import (
	"testing"

	"abumi/internal/core/scan/jvm"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", jvm.Java(), jvm.Kotlin()) }

func FuzzJava(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", jvm.Java()) }

func FuzzKotlin(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", jvm.Kotlin()) }
