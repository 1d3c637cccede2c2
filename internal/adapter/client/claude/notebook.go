package claude

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/adapter/client"
)

// notebookEdit replaces, inserts or deletes one cell of a Jupyter notebook.
func notebookEdit(args client.Object) client.Write {
	return client.Transform(args.String("notebook_path"), func(before string) (string, client.Certainty) {
		notebook, err := client.ParseObject([]byte(before))
		if err != nil {
			return "", client.Unknown
		}
		cells, ok := editCells(notebook.List("cells"), args)
		if !ok {
			return "", client.Unknown
		}
		notebook["cells"] = cells
		var after strings.Builder
		out := json.NewEncoder(&after)
		out.SetIndent("", " ")
		out.SetEscapeHTML(false)
		if out.Encode(notebook) != nil {
			return "", client.Unknown
		}
		return after.String(), client.Exact
	})
}

func editCells(cells []any, args client.Object) ([]any, bool) {
	id, mode := args.String("cell_id"), args.String("edit_mode")
	at := cellIndex(cells, id)
	cell := map[string]any{"cell_type": "code", "metadata": map[string]any{}}
	switch {
	case mode == "insert" && (at >= 0 || id == ""):
		cells = slices.Insert(cells, at+1, any(cell))
	case at < 0:
		return nil, false
	case mode == "delete":
		return slices.Delete(cells, at, at+1), true
	default:
		var ok bool
		if cell, ok = cells[at].(map[string]any); !ok {
			return nil, false
		}
	}
	cell["source"] = append([]string{}, slices.Collect(strings.Lines(args.String("new_source")))...)
	if kind := args.String("cell_type"); kind != "" {
		cell["cell_type"] = kind
	}
	return cells, true
}

// cellIndex finds a cell by its id, or by its position as in "cell-2". It is -1 if there is none.
func cellIndex(cells []any, id string) int {
	if id == "" {
		return -1
	}
	if at := slices.IndexFunc(cells, func(c any) bool { return client.AsObject(c).String("id") == id }); at >= 0 {
		return at
	}
	if at, err := strconv.Atoi(strings.TrimPrefix(id, "cell-")); err == nil && at >= 0 && at < len(cells) {
		return at
	}
	return -1
}
