package compiled

import (
	"encoding/binary"
	"math"
	"reflect"
)

// The encoding is varints and counted strings, in the order of the type. A struct
// lists only its fields that are not zero, so a nil list stays apart from an empty one.

func appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(b, uint64(v.Len())), v.String()...)
	case reflect.Bool:
		return appendFlag(b, v.Bool())
	case reflect.Float32, reflect.Float64:
		return binary.AppendUvarint(b, math.Float64bits(v.Float()))
	case reflect.Pointer:
		if b = appendFlag(b, !v.IsNil()); !v.IsNil() {
			b = appendValue(b, v.Elem())
		}
		return b
	case reflect.Slice:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		for i := range v.Len() {
			b = appendValue(b, v.Index(i))
		}
		return b
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				b = appendValue(binary.AppendUvarint(b, uint64(i+1)), v.Field(i))
			}
		}
		return append(b, 0)
	default:
		if v.CanUint() {
			return binary.AppendUvarint(b, v.Uint())
		}
		return binary.AppendUvarint(b, uint64(v.Int()))
	}
}

func appendFlag(b []byte, set bool) []byte {
	if set {
		return append(b, 1)
	}
	return append(b, 0)
}

// reader undoes [appendValue]. It trusts its input, which has passed a checksum. Its strings are slices of that input.
type reader struct{ rest string }

func (r *reader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		next := r.rest[0]
		if n, r.rest = n|uint64(next&0x7f)<<shift, r.rest[1:]; next < 0x80 {
			return n
		}
	}
}

func (r *reader) value(v reflect.Value) {
	switch n := r.number(); v.Kind() {
	case reflect.String:
		v.SetString(r.rest[:n])
		r.rest = r.rest[n:]
	case reflect.Bool:
		v.SetBool(n == 1)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(math.Float64frombits(n))
	case reflect.Pointer:
		if n == 1 {
			v.Set(reflect.New(v.Type().Elem()))
			r.value(v.Elem())
		}
	case reflect.Slice:
		r.list(v, int(n))
	case reflect.Struct:
		for ; n != 0; n = r.number() {
			r.value(v.Field(int(n - 1)))
		}
	default:
		if v.CanUint() {
			v.SetUint(n)
		} else {
			v.SetInt(int64(n))
		}
	}
}

func (r *reader) list(v reflect.Value, n int) {
	if n == 0 {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return
	}
	v.Grow(n)
	v.SetLen(n)
	for i := range n {
		r.value(v.Index(i))
	}
}
