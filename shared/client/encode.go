package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"unicode"
)

// WriteJSON writes a result as every front door does: on one line, with a nil
// list as [], markup left as it is, and every control character escaped.
func WriteJSON(w io.Writer, result any) error {
	if result != nil {
		result = withLists(reflect.ValueOf(result)).Interface()
	}
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	out := bytes.NewBuffer(make([]byte, 0, plain.Len()))
	for _, r := range plain.String() {
		// JSON allows DEL and the C1 controls in a string, and terminals obey them.
		if r > '~' && unicode.IsControl(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err := out.WriteTo(w)
	return err
}

// withLists returns v with empty slices in place of nil ones. It copies,
// because a result may share memory with a cache.
func withLists(v reflect.Value) reflect.Value {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		out := reflect.New(v.Type().Elem())
		out.Elem().Set(withLists(v.Elem()))
		return out
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		out := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			out.Index(i).Set(withLists(v.Index(i)))
		}
		return out
	case v.Kind() == reflect.Struct:
		out := reflect.New(v.Type()).Elem()
		out.Set(v)
		for i := range out.NumField() {
			if field := out.Field(i); field.CanSet() {
				field.Set(withLists(field))
			}
		}
		return out
	default:
		return v
	}
}
