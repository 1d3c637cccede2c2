package bert

import (
	"math"
	"slices"
)

// transform returns the next states of the wanted tokens, which attend to all.
func (m *Model) transform(l *layer, wanted, all matrix) matrix {
	x := l.mix.apply(m.attend(l.query.apply(wanted), l.key.apply(all), l.value.apply(all)))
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
	padded := (tokens + lanes - 1) / lanes * lanes // the padding stays zero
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
	largest, sum := slices.Max(row), float32(0)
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
	multiply(y, x, l.weights)
	y.add(matrix{data: l.bias, rows: y.rows, columns: y.columns}) // with no stride, each row is the bias
	return y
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
	points [curveSteps + 2]float32
}

const (
	curveSteps = 4096
	curveWidth = 16
)

func newCurve(from float32, f func(float64) float64) *curve {
	c := &curve{from: from}
	for i := range c.points {
		c.points[i] = float32(f(float64(from) + float64(i)*curveWidth/curveSteps))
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
	position := (x - c.from) * (curveSteps / curveWidth)
	if !(position > 0) {
		return c.points[0]
	}
	if position > curveSteps {
		return c.points[curveSteps]
	}
	i := int(position)
	return c.points[i] + (position-float32(i))*(c.points[i+1]-c.points[i])
}
