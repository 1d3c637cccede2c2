package bert

import (
	"math"

	"abumi/internal/base/parallel"
)

// advance takes the states of the first tokens, as many as are wanted, through a layer.
func (m *Model) advance(l *layer, x matrix, wanted, workers int) {
	keys, values := newMatrix(x.rows, x.columns), newMatrix(x.rows, x.columns)
	inBands(x.rows, workers, func(first, rows int) {
		l.key.applyTo(keys.band(first, rows), x.band(first, rows))
		l.value.applyTo(values.band(first, rows), x.band(first, rows))
	})
	inBands(wanted, workers, func(first, rows int) {
		band := x.band(first, rows)
		copy(band.data, m.transform(l, band, keys, values).data)
	})
}

// inBands shares rows among workers, as far as each gets enough to be worth waking.
func inBands(rows, workers int, do func(first, rows int)) {
	const fewestRows = 3 * tileStates
	bands := min(workers, rows/fewestRows)
	if bands < 2 {
		do(0, rows)
		return
	}
	size := roundUp((rows+bands-1)/bands, tileStates)
	parallel.Each(roundUp(rows, size)/size, func(i int) { do(i*size, min(size, rows-i*size)) })
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// transform returns the next states of some tokens, given the keys and values of all.
func (m *Model) transform(l *layer, wanted, keys, values matrix) matrix {
	x := l.mix.apply(m.attend(l.query.apply(wanted), keys, values))
	x.add(wanted)
	l.afterAttention.apply(x)

	wide := l.expand.apply(x)
	for i, value := range wide.data {
		wide.data[i] = value * m.gelu.at(value)
	}
	y := l.contract.apply(wide)
	y.add(x)
	l.afterFeedForward.apply(y)
	return y
}

// attend is scaled dot-product attention, one head at a time. Keys and values are rounded to
// bfloat16, the precision that the model was published in, so that one kernel does all the work.
func (m *Model) attend(queries, keys, values matrix) matrix {
	size, tokens := m.config.Hidden/m.config.Heads, keys.rows
	padded := roundUp(tokens, lanes) // the padding stays zero
	headKeys, headValues := newWeights(tokens, size), newWeights(size, padded)
	scores, out := newMatrix(queries.rows, padded), newMatrix(queries.rows, queries.columns)
	for start := 0; start < m.config.Hidden; start += size {
		for token := range tokens {
			key, value := keys.row(token)[start:], values.row(token)[start:]
			for i := range size {
				headKeys.set(token, i, key[i])
				headValues.set(i, token, value[i])
			}
		}
		multiply(scores, queries.slice(start, size), headKeys)
		for i := range scores.rows {
			m.softmax(scores.row(i)[:tokens], float32(1/math.Sqrt(float64(size))))
		}
		multiply(out.slice(start, size), scores, headValues)
	}
	return out
}

func (m *Model) softmax(row []float32, scale float32) {
	largest, sum := row[0], float32(0)
	for _, x := range row {
		if x > largest { // several times faster than max, which must pass on a NaN
			largest = x
		}
	}
	for i, x := range row {
		row[i] = m.exp.at((x - largest) * scale)
		sum += row[i]
	}
	for i := range row {
		row[i] *= 1 / sum
	}
}

// linear is a fully connected layer.
type linear struct {
	weights weights
	bias    []float32
}

func (l linear) apply(x matrix) matrix {
	y := newMatrix(x.rows, l.weights.rows)
	l.applyTo(y, x)
	return y
}

func (l linear) applyTo(y, x matrix) {
	multiply(y, x, l.weights)
	y.add(matrix{data: l.bias, rows: y.rows, columns: y.columns}) // with no stride, each row is the bias
}

// norm is layer normalisation.
type norm struct {
	gain, bias []float32
	epsilon    float32
}

func (n norm) apply(x matrix) {
	for i := range x.rows {
		row := x.row(i)
		var mean, variance float32
		for _, value := range row {
			mean += value
		}
		mean /= float32(len(row))
		for _, value := range row {
			variance += (value - mean) * (value - mean)
		}
		scale := float32(1 / math.Sqrt(float64(variance/float32(len(row))+n.epsilon)))
		for j, value := range row {
			row[j] = (value-mean)*scale*n.gain[j] + n.bias[j]
		}
	}
}

// curve is a smooth function as a table to interpolate in, flat beyond its ends. It is several
// times faster than package math, and within a hundred-thousandth.
type curve struct {
	from   float32
	pieces [curveSteps + 1]struct{ intercept, slope float32 }
}

const (
	curveSteps = 2048
	curveWidth = 16
)

func newCurve(from float32, f func(float64) float64) *curve {
	c := &curve{from: from}
	const step = float64(curveWidth) / curveSteps
	for i := range c.pieces {
		x := float64(from) + float64(i)*step
		var slope float64
		if i > 0 && i < curveSteps {
			slope = (f(x+step) - f(x)) / step
		}
		c.pieces[i].intercept, c.pieces[i].slope = float32(f(x)-slope*x), float32(slope)
	}
	return c
}

// newGELU returns the share of its input that the activation lets through.
func newGELU() *curve {
	return newCurve(-curveWidth/2, func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
}

// newExp returns exp for arguments up to 0.
func newExp() *curve { return newCurve(-curveWidth, math.Exp) }

func (c *curve) at(x float32) float32 {
	i := 0
	if position := (x - c.from) * (curveSteps / curveWidth); position >= curveSteps {
		i = curveSteps
	} else if position > 0 {
		i = int(position)
	}
	return c.pieces[i].intercept + c.pieces[i].slope*x
}
