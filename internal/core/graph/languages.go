package graph

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/golang"
	"abumi/internal/core/scan/python"
)

func newLanguages() []*scan.Language {
	return []*scan.Language{
		golang.Language(),
		python.Language(),
	}
}
