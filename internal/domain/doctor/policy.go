package doctor

import (
	"errors"
	"fmt"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/domain/checkpoint"
)

func (x *examination) policy() Check {
	const name = "policy"
	post := checkpoint.For(x.project, "", nil)
	if mistakes, is := errors.AsType[diag.List](post.Mistakes()); is {
		detail := fmt.Sprintf("%s, so nothing is sent to any endpoint; the first is %s: %s", text.Count(len(mistakes), "mistake"), mistakes[0].Place, mistakes[0].Message)
		return failed(name, detail, mistakes[0].Fix+"; `abumi policy check` lists all")
	}
	var layers []string
	for _, layer := range post.Policy() {
		layers = append(layers, fmt.Sprintf("%s of the %s", text.Count(layer.Rules(), "rule"), layer.Origin))
	}
	return ok(name, strings.Join(layers, ", "))
}
