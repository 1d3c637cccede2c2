package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"abumi/internal/adapter/embed/huge"
)

// Limits that no sentence model comes near, so that a damaged file cannot claim all memory.
const (
	largestHeader = 1 << 20
	largestTensor = 1 << 26
)

// tensors reads from a safetensors file. After the first error it returns zero values.
type tensors struct {
	file   io.ReaderAt
	start  int64
	header map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	spare []byte // room for the next tensors
	err   error
}

func openTensors(file io.ReaderAt) *tensors {
	t := &tensors{file: file}
	const sizeOfSize = 8
	prefix := t.bytes(0, sizeOfSize)
	if t.err != nil {
		return t
	}
	size := binary.LittleEndian.Uint64(prefix)
	if size > largestHeader || json.Unmarshal(t.bytes(sizeOfSize, int(size)), &t.header) != nil {
		t.err = errors.New("not a safetensors file")
	}
	t.start = sizeOfSize + int64(size)
	return t
}

func (t *tensors) bytes(at int64, size int) []byte {
	if t.err != nil {
		return nil
	}
	if size > len(t.spare) {
		const block = 8 << 20
		t.spare = huge.Slice[byte](max(size, block))
	}
	const cacheLine = 64
	data := t.spare[:size:size]
	t.spare = t.spare[min(roundUp(size, cacheLine), len(t.spare)):]
	if n, err := t.file.ReadAt(data, at); n < size {
		t.err = fmt.Errorf("read the weights: %w", err)
	}
	return data
}

// locate returns where a tensor starts in the file.
func (t *tensors) locate(name string, shape ...int) int64 {
	tensor := t.header[name]
	if t.err == nil && (tensor.Type != "BF16" || !slices.Equal(tensor.Shape, shape)) {
		t.err = fmt.Errorf("the weights have no bfloat16 tensor %s of shape %v", name, shape)
	}
	return t.start + tensor.Offsets[0]
}

func (t *tensors) read(name string, shape ...int) []byte {
	at, size := t.locate(name, shape...), halfSize
	for _, n := range shape {
		if t.err == nil && (n < 1 || n > largestTensor/size) {
			t.err = fmt.Errorf("tensor %s has the unsupported shape %v", name, shape)
		}
		size *= n
	}
	return t.bytes(at, size)
}

func (t *tensors) matrix(name string, rows, columns int) weights {
	return weights{t.read(name, rows, columns), rows, columns}
}

func (t *tensors) linear(name string, outputs, inputs int) linear {
	return linear{t.matrix(name+".weight", outputs, inputs), widen(t.read(name+".bias", outputs))}
}

func (t *tensors) norm(name string, c Config) norm {
	name += ".LayerNorm"
	return norm{widen(t.read(name+".weight", c.Hidden)), widen(t.read(name+".bias", c.Hidden)), c.Epsilon}
}
