package op_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/domain/project/projecttest"
	"abumi/internal/op"
)

// A result that is worded from a field that its JSON lacks would read differently on a client.
func TestEveryResultReadsTheSameAfterTheTrip(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	f := projecttest.New(t, projecttest.Shop)
	f.Env["ABUMI_API_URL"], f.Env["ABUMI_API_KEY"] = gone.URL, "key"
	for _, o := range op.All() {
		if o.Reach != op.Shared && o.Reach != op.Global {
			continue
		}
		// Even a call that fails returns its type of result.
		empty, err := o.Invoke(t.Context(), &op.Call{Project: f.Open(), Caller: op.Caller{Person: true}}, must(json.Marshal(least(o.Input()))))
		if err == nil || empty == nil {
			t.Errorf("%s did not go to the server: %v", o.Name, err)
			continue
		}
		for _, flags := range []bool{false, true} {
			for _, items := range []int{0, 2} {
				before, after := reflect.New(reflect.TypeOf(empty)), reflect.New(reflect.TypeOf(empty))
				filler{flags, items}.fill(before.Elem(), 0)
				if err := json.Unmarshal(must(op.Marshal(before.Interface(), false)), after.Interface()); err != nil {
					t.Fatalf("%s: %v", o.Name, err)
				}
				if diff := cmp.Diff(before.Elem().Interface().(op.Result).Markdown(), after.Elem().Interface().(op.Result).Markdown()); diff != "" {
					t.Errorf("%s (-here +there):\n%s", o.Name, diff)
				}
			}
		}
	}
}

// least returns a value with only what a schema requires.
func least(s *jsonschema.Schema) any {
	switch {
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == "object":
		object := map[string]any{}
		for _, name := range s.Required {
			object[name] = least(s.Properties[name])
		}
		return object
	}
	return map[string]any{"string": "2027-03-01T09:00:00Z", "array": []any{}, "boolean": false, "integer": 1, "number": 1}[s.Type]
}

// filler gives every field a value, the unexported too.
type filler struct {
	flags bool
	items int
}

func (f filler) fill(v reflect.Value, depth int) {
	const deepest = 8
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2027, time.March, 1, depth, 0, 0, 0, time.UTC)))
	case v.Type() == reflect.TypeFor[json.RawMessage]() || depth > deepest:
	case v.Kind() == reflect.String:
		v.SetString("draft")
	case v.Kind() == reflect.Bool:
		v.SetBool(f.flags)
	case v.CanInt():
		v.SetInt(1)
	case v.CanFloat():
		v.SetFloat(0.5)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), depth+1)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), f.items, f.items))
		for i := range f.items {
			f.fill(v.Index(i), depth+1)
		}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(field, depth+1)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
