package bert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"abumi/internal/adapter/embed/embedtest"
)

func tinyConfig(t testing.TB) Config {
	var config Config
	if err := json.Unmarshal([]byte(embedtest.Config), &config); err != nil {
		t.Fatal(err)
	}
	return config
}

func TestEncodeAgreesWithTheTextbook(t *testing.T) {
	data, values := embedtest.Weights()
	file := bytes.NewReader(data)
	model, err := Load(tinyConfig(t), file)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 2, 3, 4, 5, 8, 9, 50, 128} {
		tokens := make([]int, n)
		for i := range tokens {
			tokens[i] = random.IntN(40)
		}
		got, err := model.Encode(file, tokens, 1+n%3)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range textbook(values).encode(tokens) {
			if !(math.Abs(float64(got[i])-want) < 0.02) {
				t.Fatalf("%d tokens: value %d is %v, want %v", n, i, got[i], want)
			}
		}
	}
	for _, tokens := range [][]int{nil, {40}, {-1}, make([]int, 129)} {
		if _, err := model.Encode(file, tokens, 1); err == nil {
			t.Errorf("Encode(%v) succeeded", tokens)
		}
	}
}

func TestWorkersChangeNoResult(t *testing.T) {
	data, _ := embedtest.Weights()
	file := bytes.NewReader(data)
	model, err := Load(tinyConfig(t), file)
	if err != nil {
		t.Fatal(err)
	}
	var tokens []int
	for n := 1; n <= 128; n++ {
		tokens = append(tokens, n*7%40)
		alone, _ := model.Encode(file, tokens, 1)
		if shared, err := model.Encode(file, tokens, 2+n%7); err != nil || !slices.Equal(alone, shared) {
			t.Fatalf("%d tokens: got %v, %v; want %v", n, shared, err, alone)
		}
	}
}

func TestKernelAgreesWithPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{8, 16, 24, 384, 392, 1536} {
		x, w := newMatrix(tileStates, n), newWeights(tileWeights, n)
		for i := range x.data {
			x.data[i] = float32(random.NormFloat64())
			w.set(i/n%tileWeights, i%n, float32(random.NormFloat64()))
		}
		fast := tile{
			states:  [tileStates][]float32{x.row(0), x.row(1), x.row(2), x.row(3)},
			weights: [tileWeights][]byte{w.row(0), w.row(1), w.row(2)},
		}
		plain := fast
		fast.compute()
		plain.computePortable()
		for b := range tileWeights {
			for a := range tileStates {
				if got, want := fast.sums[b][a], plain.sums[b][a]; !(math.Abs(float64(got-want)) < 1e-3) {
					t.Errorf("length %d: sum %d,%d is %v, want %v", n, b, a, got, want)
				}
			}
		}
	}
}

func TestLoadRefusesWhatDoesNotFit(t *testing.T) {
	data, _ := embedtest.Weights()
	wider := tinyConfig(t)
	wider.Hidden *= 2
	for name, c := range map[string]struct {
		config Config
		file   []byte
	}{
		"no file":       {tinyConfig(t), nil},
		"a web page":    {tinyConfig(t), []byte("<html>Not found</html>")},
		"half a file":   {tinyConfig(t), data[:len(data)/2]},
		"float32":       {tinyConfig(t), bytes.ReplaceAll(data, []byte(`"BF16"`), []byte(`"F32" `))},
		"no config":     {Config{}, data},
		"another model": {wider, data},
	} {
		if _, err := Load(c.config, bytes.NewReader(c.file)); err == nil {
			t.Errorf("%s: Load succeeded", name)
		}
	}
}

func FuzzLoad(f *testing.F) {
	data, _ := embedtest.Weights()
	f.Add(data)
	config := tinyConfig(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		file := bytes.NewReader(data)
		if model, err := Load(config, file); err == nil {
			if state, err := model.Encode(file, []int{0, 7, 2}, 1); err == nil && len(state) != config.Hidden {
				t.Errorf("%d values, want %d", len(state), config.Hidden)
			}
		}
	})
}

// textbook is the tiny model computed from the definitions, in float64.
type textbook map[string][]float64

func (b textbook) encode(tokens []int) []float64 {
	x := make([][]float64, len(tokens))
	for i, token := range tokens {
		sum := plus(b["embeddings.word_embeddings.weight"][16*token:][:16], b["embeddings.position_embeddings.weight"][16*(i+2):])
		x[i] = b.norm("embeddings", plus(sum, b["embeddings.token_type_embeddings.weight"]))
	}
	for l := range 2 {
		name, next := fmt.Sprintf("encoder.layer.%d.", l), make([][]float64, len(x))
		for i := range x {
			mixed := b.linear(name+"attention.output.dense", b.attend(name+"attention.self.", x[i], x))
			y := b.norm(name+"attention.output", plus(x[i], mixed))
			wide := b.linear(name+"intermediate.dense", y)
			for j, v := range wide {
				wide[j] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			next[i] = b.norm(name+"output", plus(y, b.linear(name+"output.dense", wide)))
		}
		x = next
	}
	return x[0]
}

func (b textbook) attend(name string, token []float64, all [][]float64) []float64 {
	query, out, totals := b.linear(name+"query", token), make([]float64, 16), make([]float64, 16)
	for _, other := range all {
		key, value := b.linear(name+"key", other), b.linear(name+"value", other)
		for j := range out {
			head := j / 8 * 8
			weight := math.Exp(inner(query[head:head+8], key[head:]) / math.Sqrt(8))
			out[j], totals[j] = out[j]+weight*value[j], totals[j]+weight
		}
	}
	for j := range out {
		out[j] /= totals[j]
	}
	return out
}

func (b textbook) linear(name string, x []float64) (y []float64) {
	for i, bias := range b[name+".bias"] {
		y = append(y, bias+inner(x, b[name+".weight"][i*len(x):]))
	}
	return y
}

func (b textbook) norm(name string, x []float64) (y []float64) {
	var mean float64
	for _, v := range x {
		mean += v / 16
	}
	for i, v := range x {
		y = append(y, (v-mean)/math.Sqrt(inner(x, x)/16-mean*mean)*b[name+".LayerNorm.weight"][i]+b[name+".LayerNorm.bias"][i])
	}
	return y
}

func inner(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func plus(a, b []float64) (sum []float64) {
	for i := range a {
		sum = append(sum, a[i]+b[i])
	}
	return sum
}
