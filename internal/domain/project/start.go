package project

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// StartRecord writes a new record with a random project id, and returns the files that it wrote:
// all or none. It refuses a project that has a model, and leaves any other file of the record as it is.
func (p *Project) StartRecord(start record.Start) ([]string, error) {
	if files := model.Files(p.Tree); len(files) > 0 {
		return nil, fault.Invalid.Errorf("%s already exists and is left as it is: see the new model with --print, and copy what you need", files[0])
	}
	files, err := start.Files(p.Tree, store.NewID("p_"))
	if err != nil {
		return nil, err
	}
	// Schemas come before their files and the model last, so that a run that is cut short can be repeated.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == model.File })
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	names = append(names, model.File)
	for i, name := range names {
		if err := p.Create(name, files[name]); err != nil {
			return nil, errors.Join(err, p.takeBack(names[:i]))
		}
	}
	slices.Sort(names)
	return names, nil
}

// takeBack removes new files, and the record's folders that held nothing else.
func (p *Project) takeBack(files []string) error {
	var errs []error
	for _, file := range files {
		errs = append(errs, os.Remove(filepath.Join(p.Root, file)))
	}
	for _, dir := range []string{record.SchemaFolder, record.Folder} {
		if p.Tree.Type(dir) == tree.Missing {
			_ = os.Remove(filepath.Join(p.Root, dir)) // fails if it was never made, or is not empty
		}
	}
	return errors.Join(errs...)
}
