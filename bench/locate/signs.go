package locate

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path"
	"slices"

	"abumi/internal/domain/loop/locate/code"
	"abumi/internal/domain/project"
)

// writeSigns writes what fit.py reads, as 32-bit floats: the numbers of questions, files and
// signs, then for each question and file its folder's number, whether that folder and the file
// changed, and its signs.
func writeSigns(ctx context.Context, p *project.Project, questions []question, folders []string, to string) error {
	index, err := code.Open(ctx, p)
	if err != nil {
		return err
	}
	f, err := os.Create(to)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	put := func(values ...float64) {
		for _, v := range values {
			_, _ = w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), math.Float32bits(float32(v)))) // Flush tells
		}
	}
	flag := map[bool]float64{true: 1}
	for n, q := range questions {
		e := index.Evidence(q.task)
		if n == 0 {
			put(float64(len(questions)), float64(len(slices.DeleteFunc(slices.Clone(e.Paths), func(file string) bool { return !isAnswer(file) }))), float64(len(code.Signs{})))
		}
		for i, file := range e.Paths {
			if isAnswer(file) {
				folder, _ := slices.BinarySearch(folders, path.Dir(file))
				put(float64(folder), flag[slices.Contains(q.folders, path.Dir(file))], flag[slices.Contains(q.files, file)])
				put(e.Signs[i][:]...)
			}
		}
	}
	return errors.Join(w.Flush(), f.Close())
}
