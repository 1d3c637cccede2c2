package setup

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"abumi/internal/adapter/client"
	"abumi/internal/base/jsonfile"
	"abumi/internal/base/text"
)

// parseJSON reads a missing or blank file as an empty object.
func parseJSON(content []byte) (*jsonfile.File, error) {
	if len(bytes.TrimSpace(text.Decode(content))) == 0 {
		content = []byte("{}\n")
	}
	return jsonfile.Parse(content)
}

func addJSON(content []byte, e client.Entry) ([]byte, error) {
	if inPlace(e, content) {
		return content, nil
	}
	f, err := parseJSON(content)
	if err != nil {
		return nil, err
	}
	if f.Empty(nil) {
		seed := object(e.Seed)
		for _, key := range slices.Sorted(maps.Keys(seed)) {
			if err := f.Add(jsonfile.Path{key}, encode(seed[key])); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case e.Form == client.Hook:
		// An abumi hook that is there but not in place is from another release, or broken.
		if err = removeHandlers(f, e.Path); err == nil {
			err = f.Append(e.Path, e.Text)
		}
	case f.Text(e.Path) != "":
		return nil, strangeServer
	default:
		err = f.Add(e.Path, e.Text)
	}
	return f.Bytes(), err
}

func removeJSON(content []byte, e client.Entry, was vacancy) ([]byte, error) {
	f, err := parseJSON(content)
	switch {
	case err != nil:
		return nil, err
	case len(marks(e, content)) == 0:
		return content, nil
	case e.Form == client.Hook:
		err = removeHandlers(f, e.Path)
	case !covers(client.AsObject(f.Value(e.Path)), object(e.Text)):
		return nil, ownServer
	default:
		err = f.Remove(e.Path)
	}
	if err == nil {
		err = prune(f, e.Path, was)
	}
	switch {
	case err != nil:
		return nil, err
	case !bare(f, e):
		return f.Bytes(), nil
	case was.Whole != nil:
		return []byte(*was.Whole), nil
	}
	return nil, nil
}

// removeHandlers takes abumi's handlers out of an event's list, and their
// groups unless the user has put other handlers in them.
func removeHandlers(f *jsonfile.File, event jsonfile.Path) error {
	items, _ := f.Value(event).([]any)
	for i, item := range slices.Backward(items) {
		group := client.AsObject(item).List("hooks")
		var gone []jsonfile.Path
		for j, handler := range slices.Backward(group) {
			if runsGuard(client.AsObject(handler)) {
				gone = append(gone, event.At(i).With("hooks").At(j))
			}
		}
		if runsGuard(client.AsObject(item)) || len(group) > 0 && len(gone) == len(group) {
			gone = []jsonfile.Path{event.At(i)}
		}
		for _, path := range gone {
			if err := f.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// prune removes the containers on a path that are now empty, unless they were there before.
func prune(f *jsonfile.File, path jsonfile.Path, was vacancy) error {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if !f.Empty(path) {
			continue
		}
		if written, ok := was.Containers[path.String()]; ok {
			return f.Replace(path, written)
		}
		if err := f.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// bare reports whether a file says nothing that a new one would not.
func bare(f *jsonfile.File, e client.Entry) bool {
	return f.Standard() && covers(object(e.Seed), client.AsObject(f.Value(nil)))
}

// covers reports whether o has every member of part, at any depth.
func covers(o, part client.Object) bool {
	for key, want := range part {
		if nested, ok := want.(map[string]any); ok && o.Has(key) && covers(o.Object(key), nested) {
			continue
		}
		if !o.Has(key) || !reflect.DeepEqual(o[key], want) {
			return false
		}
	}
	return true
}

// object reads JSON that is part of abumi; "" gives nil.
func object(s string) client.Object { return client.AsObject(s) }

// encode writes a decoded value as JSON, with the keys in order.
func encode(value any) string {
	data, _ := json.Marshal(value) // only TOML's inf and nan fail, and they read as nothing
	return string(data)
}
