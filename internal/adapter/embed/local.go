package embed

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"abumi/internal/adapter/embed/bert"
	"abumi/internal/adapter/embed/unigram"
	"abumi/internal/base/fault"
	"abumi/internal/base/vector"
)

// mostTokens bounds the time for one text. It is about 90 English words, which say what a note
// is about; the rest of a longer one is still found by its words. Changing it changes the vectors.
const mostTokens = 128

// XLM-RoBERTa numbers its markers from 0, and each SentencePiece piece one higher than its id.
const (
	startToken   = 0
	endToken     = 2
	unknownToken = 3
)

// local runs a model's files in this process.
type local struct {
	id, dir string

	mu        sync.Mutex
	tokenizer *unigram.Tokenizer
	model     *bert.Model
}

func newLocal(id, dir string) *local { return &local{id: id, dir: dir} }

func (l *local) ID() string { return l.id }

// shares returns how many texts to embed at once, and the workers for each. Somebody waits for one
// or two texts, so they get every processor. A batch leaves half to the user's own work.
func shares(texts, processors int) (atOnce, workers int) {
	const awaited = 2
	if texts > awaited {
		return max(1, processors/2), 1
	}
	return awaited, max(1, processors/max(1, texts))
}

func (l *local) Embed(ctx context.Context, texts []string) ([]vector.Vector, error) {
	weights, err := os.Open(filepath.Join(l.dir, weightsFile))
	if err != nil {
		return nil, l.failure(err)
	}
	defer weights.Close()
	if err := l.load(weights); err != nil {
		return nil, l.failure(err)
	}
	vectors := make([]vector.Vector, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	atOnce, workers := shares(len(texts), runtime.GOMAXPROCS(0))
	group.SetLimit(atOnce)
	for i, text := range texts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			state, err := l.model.Encode(weights, l.tokens(text), workers)
			if err != nil {
				return l.failure(err)
			}
			vectors[i] = vector.New(state)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}

func (l *local) failure(err error) error {
	return fault.Unavailable.Errorf("run the embedding model in %s: %w; `abumi model pull` repairs it", l.dir, err)
}

// load reads the model on first use. After a failure the next call tries again.
func (l *local) load(weights *os.File) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.model != nil {
		return nil
	}
	var (
		reading errgroup.Group
		model   *bert.Model
	)
	reading.Go(l.readVocabulary)
	reading.Go(func() (err error) {
		model, err = l.readModel(weights)
		return err
	})
	err := reading.Wait()
	if err == nil {
		l.model = model
	}
	return err
}

func (l *local) readVocabulary() error {
	vocabulary, err := os.ReadFile(filepath.Join(l.dir, vocabularyFile))
	if err == nil {
		l.tokenizer, err = unigram.Parse(vocabulary)
	}
	return err
}

func (l *local) readModel(weights *os.File) (*bert.Model, error) {
	settings, err := os.ReadFile(filepath.Join(l.dir, configFile))
	if err != nil {
		return nil, err
	}
	var config bert.Config
	if err := json.Unmarshal(settings, &config); err != nil {
		return nil, err
	}
	return bert.Load(config, weights)
}

func (l *local) tokens(text string) []int {
	tokens := []int{startToken}
	for _, id := range l.tokenizer.Encode(text, mostTokens-2) {
		if id == unigram.Unknown {
			tokens = append(tokens, unknownToken)
		} else {
			tokens = append(tokens, id+1)
		}
	}
	return append(tokens, endToken)
}
