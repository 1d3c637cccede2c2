package sketch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"unicode/utf8"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
)

const maxFileSize = 64 << 20

// ReadText returns the content of a regular file as UTF-8.
func ReadText(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist", name)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is over %d MB", name, maxFileSize>>20)
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	if data = text.Decode(data); !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name)
	}
	return data, nil
}

// DecodeJSON is [json.Unmarshal] with an error that gives the line.
func DecodeJSON(file string, data []byte, out any) error {
	if bytes.Count(data, []byte("{")) > 1_000_000 { // each may become a struct a hundred times its size
		return diag.List{{Place: diag.Place{File: file}, Message: "the file has more than a million objects", Fix: "export less, such as the model without its views"}}
	}
	err := json.Unmarshal(data, out)
	if err == nil {
		return nil
	}
	at, message := diag.Place{File: file}, err.Error()
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at.Line, message = lineAt(syntax.Offset), "this is not JSON: "+message
	} else if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		at.Line, message = lineAt(misfit.Offset), fmt.Sprintf("%q cannot be a JSON %s", misfit.Field, misfit.Value)
	}
	var mistakes diag.List
	mistakes.Add(at, message, "mend it, or export the file again")
	return mistakes.Err()
}
