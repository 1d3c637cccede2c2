package change

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change/splice"
)

// editor plays operations on a record, in memory.
type editor struct {
	before *record.Record
	date   time.Time // of new decisions
	replay bool      // the operations name elements by their ids, and nothing else will do

	modelFiles []string
	documents  map[string]*splice.Document // the model's files and the rules
	files      map[string][]byte           // the other files that were written; nil for one that was deleted
	references map[*splice.Value]*reference
	named      *model.Model // finds elements by name; nil once they have changed
}

// edit is what operations do to a record.
type edit struct {
	before, after *record.Record
	files         map[string][]byte // only those that differ; nil for one that is deleted
	premises      []string
}

// Apply returns the record as the operations would leave it. It writes nothing.
func Apply(rec *record.Record, operations []Operation) (*record.Record, error) {
	e, err := play(rec, slices.Clone(operations), time.Time{}, false)
	if err != nil {
		return nil, err
	}
	return e.after, nil
}

// play carries the operations out, and puts ids in them where they give names.
func play(rec *record.Record, operations []Operation, date time.Time, replay bool) (*edit, error) {
	ed := &editor{before: rec, date: date, replay: replay, named: rec.Model, files: map[string][]byte{}}
	if err := ed.open(); err != nil {
		return nil, err
	}
	e := &edit{before: rec}
	for i := range operations {
		spec, known := operations[i].Op.spec()
		if !known {
			return nil, fault.Invalid.Errorf("this abumi does not know the operation %q: use the version that drafted it", operations[i].Op)
		}
		premise, err := spec.apply(ed, &operations[i])
		if err != nil {
			return nil, inOperation(i, operations[i], err)
		}
		e.premises = append(e.premises, premise)
	}
	err := ed.mendReferences()
	if err == nil {
		e.files, err = ed.changes()
	}
	if err != nil {
		return nil, err
	}
	if e.after, err = record.Load(tree.Overlay(rec.Tree, e.files)); err != nil {
		return nil, fault.Invalid.Errorf("the record would have mistakes afterwards:\n%w", err)
	}
	return e, nil
}

func inOperation(i int, o Operation, err error) error {
	return fault.Invalid.Errorf("operation %d (%s): %w", i+1, text.Clip(text.Line(string(o.Op)), 40), err)
}

func (ed *editor) open() error {
	ed.modelFiles, ed.documents = model.Files(ed.before.Tree), map[string]*splice.Document{}
	if !slices.Contains(ed.modelFiles, model.File) {
		ed.modelFiles = append(ed.modelFiles, model.File)
	}
	for _, file := range append(slices.Clone(ed.modelFiles), rule.File) {
		data, err := ed.before.Tree.Read(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("read %s: %w", file, err)
		}
		if ed.documents[file], err = splice.Parse(file, data); err != nil {
			return byHand(file, err)
		}
	}
	ed.findReferences()
	return nil
}

func byHand(file string, err error) error {
	return fault.Invalid.Errorf("%s: %w: a person can make the edit by hand", file, err)
}

// changes returns the files that differ by now.
func (ed *editor) changes() (map[string][]byte, error) {
	files := maps.Clone(ed.files)
	for file, document := range ed.documents {
		data, err := document.Bytes()
		if err != nil {
			return nil, byHand(file, err)
		}
		files[file] = data
	}
	maps.DeleteFunc(files, func(file string, data []byte) bool {
		old, _ := ed.before.Tree.Read(file) // a file that is missing has no content
		return bytes.Equal(old, data)
	})
	return files, nil
}

// model returns the elements as they are by now. Their uses may be in want of mending.
func (ed *editor) model() (*model.Model, error) {
	if ed.named == nil {
		files, err := ed.changes()
		if err != nil {
			return nil, err
		}
		var mistakes diag.List
		if ed.named = model.Load(tree.Overlay(ed.before.Tree, files), &mistakes); ed.named == nil {
			return nil, mistakes.Err()
		}
	}
	return ed.named, nil
}

func (e *edit) paths() []string { return slices.Sorted(maps.Keys(e.files)) }

// diff returns the edit as a unified diff, without regard to how the files are encoded.
func (e *edit) diff() string {
	var out strings.Builder
	for _, file := range e.paths() {
		from, to := "a/"+file, "b/"+file
		old, err := e.before.Tree.Read(file)
		if err != nil {
			from = "/dev/null"
		}
		if e.files[file] == nil {
			to = "/dev/null"
		}
		before, _ := text.Open(old)
		after, _ := text.Open(e.files[file])
		out.WriteString(udiff.Unified(from, to, before, after))
	}
	return out.String()
}
