package local

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// source is a SmolLM2 model as its makers publish it.
type source struct {
	Config struct {
		Layers  uint32  `json:"num_hidden_layers"`
		Width   uint32  `json:"hidden_size"`
		Inner   uint32  `json:"intermediate_size"`
		Heads   uint32  `json:"num_attention_heads"`
		KVHeads uint32  `json:"num_key_value_heads"`
		Window  uint32  `json:"max_position_embeddings"`
		First   uint32  `json:"bos_token_id"`
		Last    uint32  `json:"eos_token_id"`
		Epsilon float32 `json:"rms_norm_eps"`
		Theta   float32 `json:"rope_theta"`
	}
	Tokenizer struct {
		Added []struct{ ID int } `json:"added_tokens"`
		Model struct {
			Vocab  map[string]int
			Merges []string
		}
	}
	Chat struct {
		Template string `json:"chat_template"`
	}
	tensors map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []uint64 `json:"shape"`
		Offsets [2]int   `json:"data_offsets"`
	}
	data []byte
}

func readSource(dir string) (*source, error) {
	s := &source{}
	for name, into := range map[string]any{"config.json": &s.Config, "tokenizer.json": &s.Tokenizer, "tokenizer_config.json": &s.Chat} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = json.Unmarshal(data, into)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return nil, errors.New("model.safetensors is not a safetensors file")
	}
	start := 8 + binary.LittleEndian.Uint64(data)
	s.data = data[start:]
	err = json.Unmarshal(data[8:start], &s.tensors)
	delete(s.tensors, "__metadata__")
	return s, err
}

// The numbers by which GGUF knows types.
const (
	uint32Type, int32Type, float32Type, stringType, arrayType uint32 = 4, 5, 6, 8, 9

	float32Tensor, bfloat16Tensor uint32 = 0, 30
)

// gguf is a part of a GGUF file.
type gguf struct{ bytes.Buffer }

func (g *gguf) put(values ...any) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			g.put(uint64(len(value)), []byte(value))
		case []string:
			for _, s := range value {
				g.put(s)
			}
		default:
			_ = binary.Write(g, binary.LittleEndian, value) // all have a fixed size
		}
	}
}

func (g *gguf) align() { g.Write(make([]byte, -g.Len()&31)) }

// convert writes a SmolLM2 model in llama.cpp's format. Its own converter needs PyTorch.
func convert(dir, file string) error {
	s, err := readSource(dir)
	if err != nil {
		return err
	}
	var head, body gguf
	metadata := s.metadata()
	head.put([]byte("GGUF"), uint32(3), uint64(len(s.tensors)), uint64(len(metadata)))
	for _, entry := range metadata {
		head.put(entry...)
	}
	names := strings.NewReplacer("model.embed_tokens", "token_embd", "model.norm", "output_norm", "lm_head", "output", "model.layers", "blk",
		"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm", "self_attn.o_proj", "attn_output", "self_attn.", "attn_", "mlp.", "ffn_", "_proj", "")
	for _, name := range slices.Sorted(maps.Keys(s.tensors)) {
		t := s.tensors[name]
		if t.Type != "BF16" || t.Offsets[1] > len(s.data) {
			return fmt.Errorf("the tensor %s is cut short, or not bfloat16", name)
		}
		kind, data := s.arrange(name, len(t.Shape), s.data[t.Offsets[0]:t.Offsets[1]])
		slices.Reverse(t.Shape)
		head.put(names.Replace(name), uint32(len(t.Shape)), t.Shape, kind, uint64(body.Len()))
		body.Write(data)
		body.align()
	}
	head.align()
	return os.WriteFile(file, append(head.Bytes(), body.Bytes()...), 0o644)
}

func (s *source) metadata() [][]any {
	const normal, control = 1, 3
	c, model := s.Config, s.Tokenizer.Model
	tokens, kinds := make([]string, len(model.Vocab)), slices.Repeat([]int32{normal}, len(model.Vocab))
	for token, id := range model.Vocab {
		tokens[id] = token
	}
	for _, added := range s.Tokenizer.Added {
		kinds[added.ID] = control
	}
	return [][]any{
		{"general.architecture", stringType, "llama"},
		{"llama.block_count", uint32Type, c.Layers},
		{"llama.context_length", uint32Type, c.Window},
		{"llama.embedding_length", uint32Type, c.Width},
		{"llama.feed_forward_length", uint32Type, c.Inner},
		{"llama.attention.head_count", uint32Type, c.Heads},
		{"llama.attention.head_count_kv", uint32Type, c.KVHeads},
		{"llama.attention.layer_norm_rms_epsilon", float32Type, c.Epsilon},
		{"llama.rope.freq_base", float32Type, c.Theta},
		{"tokenizer.ggml.model", stringType, "gpt2"},
		{"tokenizer.ggml.pre", stringType, "smollm"},
		{"tokenizer.ggml.tokens", arrayType, stringType, uint64(len(tokens)), tokens},
		{"tokenizer.ggml.token_type", arrayType, int32Type, uint64(len(kinds)), kinds},
		{"tokenizer.ggml.merges", arrayType, stringType, uint64(len(model.Merges)), model.Merges},
		{"tokenizer.ggml.bos_token_id", uint32Type, c.First},
		{"tokenizer.ggml.eos_token_id", uint32Type, c.Last},
		{"tokenizer.chat_template", stringType, s.Chat.Template},
	}
}

// arrange widens a vector, and interleaves the halves of each head where positions are rotated in.
func (s *source) arrange(name string, dimensions int, data []byte) (kind uint32, out []byte) {
	switch {
	case dimensions == 1:
		for half := range slices.Chunk(data, 2) {
			out = append(out, 0, 0, half[0], half[1])
		}
		return float32Tensor, out
	case strings.Contains(name, "q_proj") || strings.Contains(name, "k_proj"):
		row, rows := int(2*s.Config.Width), int(s.Config.Width/s.Config.Heads)
		for head := range slices.Chunk(data, rows*row) {
			for i := range rows {
				out = append(out, head[(i/2+i%2*rows/2)*row:][:row]...)
			}
		}
		return bfloat16Tensor, out
	default:
		return bfloat16Tensor, data
	}
}
