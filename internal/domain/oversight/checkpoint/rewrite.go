package checkpoint

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// rewrite passes each text in what pointer points to through change. It copies
// whatever lies on the way to a changed text, since a cache may share that.
func rewrite(pointer any, change func(string) string) {
	v := reflect.ValueOf(pointer).Elem()
	if next, changed := rewriter(change).value(v); changed {
		v.Set(next)
	}
}

type rewriter func(string) string

func (r rewriter) value(v reflect.Value) (reflect.Value, bool) {
	switch kind := v.Kind(); {
	case v.IsZero():
		return v, false
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		next := r.json(string(v.Bytes()))
		return reflect.ValueOf(json.RawMessage(next)), next != string(v.Bytes())
	case kind == reflect.String:
		next := r(v.String())
		return reflect.ValueOf(next).Convert(v.Type()), next != v.String()
	case kind == reflect.Interface:
		return r.value(v.Elem())
	case kind == reflect.Pointer:
		next, changed := r.value(v.Elem())
		if changed {
			v = reflect.New(v.Type().Elem())
			v.Elem().Set(next)
		}
		return v, changed
	case kind == reflect.Struct:
		return r.fields(v)
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		return r.items(v)
	case kind == reflect.Map:
		return r.entries(v)
	default:
		return v, false
	}
}

func (r rewriter) fields(v reflect.Value) (_ reflect.Value, copied bool) {
	var visit func(t reflect.Type, outer []int)
	visit = func(t reflect.Type, outer []int) {
		for field := range t.Fields() {
			index := slices.Concat(outer, field.Index)
			if field.Anonymous && field.Type.Kind() == reflect.Struct {
				visit(field.Type, index)
				continue
			}
			// What JSON leaves out may lead anywhere, also in a circle.
			if !field.IsExported() || field.Tag.Get("json") == "-" && field.Type.Kind() != reflect.String {
				continue
			}
			if next, changed := r.value(v.FieldByIndex(index)); changed {
				if !copied {
					own := reflect.New(v.Type()).Elem()
					own.Set(v)
					v, copied = own, true
				}
				v.FieldByIndex(index).Set(next)
			}
		}
	}
	visit(v.Type(), nil)
	return v, copied
}

func (r rewriter) items(v reflect.Value) (_ reflect.Value, copied bool) {
	for i := range v.Len() {
		if next, changed := r.value(v.Index(i)); changed {
			if !copied {
				v, copied = reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v), true
			}
			v.Index(i).Set(next)
		}
	}
	return v, copied
}

func (r rewriter) entries(v reflect.Value) (_ reflect.Value, changed bool) {
	own := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, value := range v.Seq2() {
		key, newKey := r.value(key)
		value, newValue := r.value(value)
		own.SetMapIndex(key, value)
		changed = changed || newKey || newValue
	}
	return own, changed
}

// json changes the strings of a document one by one, so that it stays JSON. Then it
// tries the whole, in which a key such as "password" tells what its value is.
func (r rewriter) json(document string) string {
	var out strings.Builder
	for start := strings.IndexByte(document, '"'); start >= 0; start = strings.IndexByte(document, '"') {
		var s string
		decoder := json.NewDecoder(strings.NewReader(document[start:]))
		if decoder.Decode(&s) != nil {
			return r(out.String() + document)
		}
		end := start + int(decoder.InputOffset())
		if next := r(s); next == s {
			out.WriteString(document[:end])
		} else {
			quoted, _ := json.Marshal(next) // a string always encodes
			out.WriteString(document[:start] + string(quoted))
		}
		document = document[end:]
	}
	out.WriteString(document)
	if whole := r(out.String()); json.Valid([]byte(whole)) {
		return whole
	}
	return out.String()
}
