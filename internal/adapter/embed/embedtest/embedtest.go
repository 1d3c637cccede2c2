// Package embedtest makes tiny model files for tests.
package embedtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
)

// Config is the config.json of the model that Weights makes.
const Config = `{"hidden_size": 16, "intermediate_size": 40, "num_attention_heads": 2, "num_hidden_layers": 2,
	"vocab_size": 40, "max_position_embeddings": 130, "type_vocab_size": 2, "pad_token_id": 1, "layer_norm_eps": 1e-12}`

// Weights returns a safetensors file of seeded random weights, and the values of each tensor.
func Weights() ([]byte, map[string][]float64) {
	const hidden, intermediate = 16, 40
	random := rand.New(rand.NewPCG(1, 2))
	header, values := map[string]any{}, map[string][]float64{}
	var data []byte
	add := func(name string, mean float64, shape ...int) {
		start, size := len(data), 1
		for _, n := range shape {
			size *= n
		}
		for range size {
			half := math.Float32bits(float32(mean+0.3*random.NormFloat64())) >> 16
			data = binary.LittleEndian.AppendUint16(data, uint16(half))
			values[name] = append(values[name], float64(math.Float32frombits(half<<16)))
		}
		header[name] = map[string]any{"dtype": "BF16", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	linear := func(name string, outputs, inputs int) {
		add(name+".weight", 0, outputs, inputs)
		add(name+".bias", 0, outputs)
	}
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, hidden)
		add(name+".LayerNorm.bias", 0, hidden)
	}
	add("embeddings.word_embeddings.weight", 0, 40, hidden)
	add("embeddings.position_embeddings.weight", 0, 130, hidden)
	add("embeddings.token_type_embeddings.weight", 0, 2, hidden)
	norm("embeddings")
	for i := range 2 {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(layer+"attention."+name, hidden, hidden)
		}
		norm(layer + "attention.output")
		linear(layer+"intermediate.dense", intermediate, hidden)
		linear(layer+"output.dense", hidden, intermediate)
		norm(layer + "output")
	}
	text, _ := json.Marshal(header) // strings and integers always encode
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), data...), values
}

// Vocabulary returns a SentencePiece file with three markers and then the pieces, each less likely
// than the one before. Its one rule turns a tab into a space.
func Vocabulary(pieces ...string) []byte {
	var file []byte
	for i, text := range append([]string{"<unk>", "<s>", "</s>"}, pieces...) {
		piece := append(field(1, []byte(text)), 2<<3|5)
		piece = binary.LittleEndian.AppendUint32(piece, math.Float32bits(-10-float32(i)))
		if i < 3 {
			piece = append(piece, 3<<3, 3) // a control symbol
		}
		file = append(file, field(1, piece)...)
	}
	var trie [16]uint32
	trie['\t'] = 1<<10 | 1<<8 | '\t' // the root's child for a tab has a leaf at offset 1
	trie['\t'^1] = 1 << 31           // the leaf points at the first replacement
	rules := binary.LittleEndian.AppendUint32(nil, uint32(4*len(trie)))
	for _, unit := range trie {
		rules = binary.LittleEndian.AppendUint32(rules, unit)
	}
	return append(file, field(3, field(2, append(rules, " \x00"...)))...)
}

func field(number byte, value []byte) []byte {
	return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(value))), value...)
}
