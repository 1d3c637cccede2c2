package graph

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/csharp"
	"abumi/internal/core/scan/golang"
	"abumi/internal/core/scan/jvm"
	"abumi/internal/core/scan/python"
	"abumi/internal/core/scan/rust"
	"abumi/internal/core/scan/typescript"
)

func newLanguages() []*scan.Language {
	return []*scan.Language{
		golang.Language(),
		python.Language(),
		typescript.Language(),
		jvm.Java(),
		jvm.Kotlin(),
		rust.Language(),
		csharp.Language(),
	}
}
