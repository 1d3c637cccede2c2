package client

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"abumi/internal/base/text"
)

// Object is a JSON object whose shape is another program's to change. A key
// that is missing or of another type reads as the zero value.
type Object map[string]any

// ParseObject reads a JSON object, with or without a byte order mark.
func ParseObject(data []byte) (Object, error) {
	lastWins := jsonv1.MergeWithLegacySemantics(true) // of two equal keys, as in the clients; by default they are merged
	var o Object
	if err := json.Unmarshal(text.View(data), &o, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), lastWins); err != nil {
		return nil, err
	}
	if o == nil {
		return nil, errors.New("null is not an object")
	}
	return o, nil
}

// AsObject gives v as an object, also when it is one written into a string.
func AsObject(v any) Object {
	switch v := v.(type) {
	case Object:
		return v
	case map[string]any:
		return v
	case string:
		if strings.HasPrefix(v, "{") {
			o, _ := ParseObject([]byte(v))
			return o
		}
	}
	return nil
}

// Has reports whether the key is there.
func (o Object) Has(key string) bool {
	_, ok := o[key]
	return ok
}

// String gives the first of the keys that holds a string other than "".
func (o Object) String(keys ...string) string {
	for _, key := range keys {
		if s, _ := o[key].(string); s != "" {
			return s
		}
	}
	return ""
}

// Bool reports whether the key holds true. Models also write it as a string.
func (o Object) Bool(key string) bool { return o[key] == true || o[key] == "true" }

// Int gives the number under the key.
func (o Object) Int(key string) int {
	n, _ := o[key].(float64)
	return int(n)
}

// Object gives the object under the key.
func (o Object) Object(key string) Object { return AsObject(o[key]) }

// List gives the array under the key.
func (o Object) List(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// Strings gives what the keys hold, each a string or a list of them.
func (o Object) Strings(keys ...string) (all []string) {
	for _, key := range keys {
		for _, item := range append([]any{o[key]}, o.List(key)...) {
			if s, _ := item.(string); s != "" {
				all = append(all, s)
			}
		}
	}
	return all
}

// At gives the value that the keys lead to, or nil.
func (o Object) At(keys ...string) any {
	var value any = map[string]any(o)
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}
