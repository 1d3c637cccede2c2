// Package bert runs the encoder of a BERT-style sentence model on the CPU, straight from its
// bfloat16 weights.
package bert

import (
	"fmt"
	"io"
	"strconv"
)

// Config is the part of a model's config.json that shapes the computation.
type Config struct {
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Vocabulary   int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	PadToken     int     `json:"pad_token_id"`
	Epsilon      float32 `json:"layer_norm_eps"`
}

// Model holds the layers in memory. The table of word embeddings, which is nine tenths of the
// file, stays there, and a row is read for each token. It is safe for concurrent use.
type Model struct {
	config    Config
	words     int64 // where the table starts in the file
	positions weights
	tokenType []float32
	norm      norm
	layers    []layer
	gelu, exp *curve
}

type layer struct {
	query, key, value, mix, expand, contract linear
	afterAttention, afterFeedForward         norm
}

// Load reads a model from its safetensors file.
func Load(config Config, file io.ReaderAt) (*Model, error) {
	hidden := config.Hidden
	if config.Heads < 1 || config.Layers < 1 || config.TokenTypes < 1 || config.PadToken < 0 ||
		hidden < 1 || hidden%(config.Heads*lanes) != 0 || config.Intermediate < 1 || config.Intermediate%lanes != 0 {
		return nil, fmt.Errorf("unsupported shape %+v", config)
	}
	t := openTensors(file)
	m := &Model{config: config, gelu: newGELU(), exp: newExp()}
	m.words = t.locate("embeddings.word_embeddings.weight", config.Vocabulary, hidden)
	m.positions = t.matrix("embeddings.position_embeddings.weight", config.Positions, hidden)
	m.tokenType = widen(t.read("embeddings.token_type_embeddings.weight", config.TokenTypes, hidden))
	m.norm = t.norm("embeddings", config)
	for i := 0; i < config.Layers && t.err == nil; i++ {
		name := "encoder.layer." + strconv.Itoa(i)
		m.layers = append(m.layers, layer{
			query:            t.linear(name+".attention.self.query", hidden, hidden),
			key:              t.linear(name+".attention.self.key", hidden, hidden),
			value:            t.linear(name+".attention.self.value", hidden, hidden),
			mix:              t.linear(name+".attention.output.dense", hidden, hidden),
			afterAttention:   t.norm(name+".attention.output", config),
			expand:           t.linear(name+".intermediate.dense", config.Intermediate, hidden),
			contract:         t.linear(name+".output.dense", hidden, config.Intermediate),
			afterFeedForward: t.norm(name+".output", config),
		})
	}
	if t.err != nil {
		return nil, t.err
	}
	return m, nil
}

// Encode returns the final state of the first token, which stands for the whole text.
// The file is the one that the model was loaded from. The number of workers changes no result.
func (m *Model) Encode(file io.ReaderAt, tokens []int, workers int) ([]float32, error) {
	x, err := m.embed(file, tokens)
	if err != nil {
		return nil, err
	}
	for i := range m.layers {
		wanted := x.rows
		if i == len(m.layers)-1 {
			wanted = 1
		}
		m.advance(&m.layers[i], x, wanted, workers)
	}
	return x.row(0), nil
}

func (m *Model) embed(file io.ReaderAt, tokens []int) (matrix, error) {
	first := m.config.PadToken + 1 // where RoBERTa starts to count positions
	if len(tokens) == 0 || first+len(tokens) > m.config.Positions {
		return matrix{}, fmt.Errorf("the model cannot take %d tokens", len(tokens))
	}
	x := newMatrix(len(tokens), m.config.Hidden)
	word := make([]byte, halfSize*m.config.Hidden)
	for i, token := range tokens {
		if token < 0 || token >= m.config.Vocabulary {
			return matrix{}, fmt.Errorf("the model has no token %d", token)
		}
		if _, err := file.ReadAt(word, m.words+int64(token)*int64(len(word))); err != nil {
			return matrix{}, fmt.Errorf("read a word embedding: %w", err)
		}
		row, position := x.row(i), m.positions.row(first+i)
		for j := range row {
			row[j] = half(word, j) + half(position, j) + m.tokenType[j]
		}
	}
	m.norm.apply(x)
	return x, nil
}
