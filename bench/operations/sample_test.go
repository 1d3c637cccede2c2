package operations

import (
	"maps"
	"slices"
	"testing"
)

func TestEachOperationHasASampleWithItsArguments(t *testing.T) {
	samples, err := readSamples()
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range samples {
		if x.operation == nil {
			continue
		}
		schema, given := x.operation.Input(), slices.Sorted(maps.Keys(x.In))
		lacked := slices.ContainsFunc(schema.Required, func(name string) bool { return x.In[name] == nil })
		if lacked || slices.ContainsFunc(given, func(name string) bool { return schema.Properties[name] == nil }) {
			t.Errorf("%s gives %v, but its operation takes %v and requires %v", x.Name, given, schema.PropertyOrder, schema.Required)
		}
	}
}
