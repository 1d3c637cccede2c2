package bert

import (
	"encoding/binary"
	"math"
)

// matrix holds float32 rows that start stride apart.
type matrix struct {
	data                  []float32
	rows, columns, stride int
}

func newMatrix(rows, columns int) matrix {
	return matrix{make([]float32, rows*columns), rows, columns, columns}
}

func (m matrix) row(i int) []float32 { return m.data[i*m.stride:][:m.columns] }

// band returns some of the rows.
func (m matrix) band(first, rows int) matrix {
	return matrix{m.data[first*m.stride:], rows, m.columns, m.stride}
}

// slice returns some of the columns.
func (m matrix) slice(start, columns int) matrix {
	return matrix{m.data[start:], m.rows, columns, m.stride}
}

func (m matrix) add(other matrix) {
	for i := range m.rows {
		row := m.row(i)
		for j, x := range other.row(i)[:len(row)] {
			row[j] += x
		}
	}
}

// weights is a matrix of bfloat16: the upper half of each float32, little-endian.
type weights struct {
	data          []byte
	rows, columns int
}

const halfSize = 2

func newWeights(rows, columns int) weights {
	return weights{make([]byte, halfSize*rows*columns), rows, columns}
}

func (w weights) row(i int) []byte { return w.data[halfSize*i*w.columns:][:halfSize*w.columns] }

func (w weights) set(row, column int, x float32) {
	rounded := (math.Float32bits(x) + 1<<15) >> 16
	binary.LittleEndian.PutUint16(w.data[halfSize*(row*w.columns+column):], uint16(rounded))
}

// half returns the i-th bfloat16 of data.
func half(data []byte, i int) float32 {
	return math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[halfSize*i:])) << 16)
}

func widen(data []byte) []float32 {
	values := make([]float32, len(data)/halfSize)
	for i := range values {
		values[i] = half(data, i)
	}
	return values
}

// A tile is the dot products of a few rows of states with a few rows of weights: as many as fit
// the registers of amd64. A row's length is a multiple of lanes.
const (
	tileStates  = 4
	tileWeights = 3
	lanes       = 8
	// blockWeights rows of weights stay in the cache while every state passes them.
	blockWeights = 16 * tileWeights
)

// tile is the work of one call of the kernel. The assembly knows its layout.
type tile struct {
	sums    [tileWeights][tileStates]float32
	states  [tileStates][]float32
	weights [tileWeights][]byte
}

// multiply sets out[i][j] to the dot product of x's row i and w's row j. A tile that reaches
// over an edge repeats the last row, and so writes the same result twice.
func multiply(out, x matrix, w weights) {
	var t tile
	var targets [tileStates][]float32
	for block := 0; block < w.rows; block += blockWeights {
		for i := 0; i < x.rows; i += tileStates {
			for a := range tileStates {
				row := min(i+a, x.rows-1)
				t.states[a], targets[a] = x.row(row)[:w.columns], out.row(row)
			}
			for j := block; j < min(block+blockWeights, w.rows); j += tileWeights {
				for b := range tileWeights {
					t.weights[b] = w.row(min(j+b, w.rows-1))
				}
				t.compute()
				for b := range tileWeights {
					column, sums := min(j+b, w.rows-1), &t.sums[b]
					targets[0][column], targets[1][column] = sums[0], sums[1]
					targets[2][column], targets[3][column] = sums[2], sums[3]
				}
			}
		}
	}
}

// computePortable is the kernel in plain Go, and what the others are tested against.
func (t *tile) computePortable() {
	n := len(t.states[0])
	x0, x1, x2, x3 := t.states[0], t.states[1][:n], t.states[2][:n], t.states[3][:n]
	for b, row := range t.weights {
		var s0, s1, s2, s3 float32
		for i := range x0 {
			w := half(row, i)
			s0, s1, s2, s3 = s0+w*x0[i], s1+w*x1[i], s2+w*x2[i], s3+w*x3[i]
		}
		t.sums[b] = [tileStates]float32{s0, s1, s2, s3}
	}
}
