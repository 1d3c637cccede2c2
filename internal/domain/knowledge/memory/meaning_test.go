package memory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"abumi/internal/base/vector"
	"abumi/internal/domain/knowledge/memory"
)

// valuesOf is a model to which a quokka and a marsupial are the same, and all other texts unrelated.
func valuesOf(text string) []float32 {
	if strings.Contains(text, "quokka") || strings.Contains(text, "marsupial") {
		text = "quokka"
	}
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(text))), 0))
	values := make([]float32, 256)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func meaningOf(text string) []byte { return vector.New(valuesOf(text)) }

// model is an embeddings endpoint.
type model struct {
	memories atomic.Int64 // how many it has embedded
	down     atomic.Bool
}

// useModel starts a new process that has a model of this name.
func (f fixture) useModel(name string) *model {
	m := new(model)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || m.down.Load() {
			http.Error(w, "no", http.StatusBadRequest)
			return
		}
		var data []map[string]any
		for i, text := range request.Input {
			if data = append(data, map[string]any{"index": i, "embedding": valuesOf(text)}); strings.HasPrefix(text, "Memo") {
				m.memories.Add(1)
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	f.t.Cleanup(server.Close)
	f.Env["ABUMI_EMBED_URL"], f.Env["ABUMI_EMBED_MODEL"] = server.URL+"/v1", name
	f.Host = f.NewHost()
	return m
}

func (f fixture) notice() string {
	return must(memory.Recall(f.t.Context(), f.Open(), memory.Query{Text: "marsupial"})).Notice
}

func (f fixture) wantFoundByMeaning() {
	f.t.Helper()
	f.wantTitles(f.recall(memory.Query{Text: "marsupial", Limit: 1}), "Memo")
}

func TestAModelThatComesLaterOrChanges(t *testing.T) {
	f := newShop(t)
	f.add("Memo", "A quokka lives in the rack")
	f.wantRecall("marsupial")
	if got := f.notice(); !strings.Contains(got, "abumi model pull") {
		t.Errorf("without a model the notice is %q", got)
	}
	for _, name := range []string{"one", "two"} {
		m := f.useModel(name)
		f.wantFoundByMeaning()
		must(memory.Confirm(t.Context(), f.Open(), "Memo", agent))
		f.Host = f.NewHost()
		f.wantFoundByMeaning()
		if got := f.notice(); got != "" || m.memories.Load() != 1 {
			t.Errorf("model %s embedded %d memories, and the notice is %q", name, m.memories.Load(), got)
		}
	}
}

func TestATextIsEmbeddedOnce(t *testing.T) {
	f := newShop(t)
	m := f.useModel("one")
	for range 2 {
		f.add("Memo", "A quokka lives in the rack")
		f.wantFoundByMeaning()
		f.Host = f.NewHost()
	}
	if got := m.memories.Load(); got != 1 {
		t.Errorf("it was embedded %d times", got)
	}
}

func TestAnEndpointThatIsDownLosesNothing(t *testing.T) {
	f := newShop(t)
	m := f.useModel("one")
	m.down.Store(true)
	f.add("Memo", "A quokka lives in the rack")
	f.wantRecall("rack", "Memo")
	if got := f.notice(); !strings.Contains(got, "words only") {
		t.Errorf("the notice is %q", got)
	}
	m.down.Store(false)
	f.Advance(time.Hour)
	f.wantFoundByMeaning()
}

func (f fixture) addMany(n int) {
	p := f.Open()
	err := must(p.Store(f.t.Context())).Write(f.t.Context(), func(ctx context.Context) error {
		for i := range n {
			must(memory.Remember(ctx, p, memory.Draft{Title: fmt.Sprint("Memo ", i), Content: "Filler"}))
		}
		_, err := memory.Remember(ctx, p, memory.Draft{Title: "Memo", Content: "A quokka lives in the rack"})
		return err
	})
	if err != nil {
		f.t.Fatal(err)
	}
}

func TestABacklogIsEmbeddedInTheBackground(t *testing.T) {
	f := newShop(t)
	f.addMany(80)
	f.useModel("one")
	for strings.Contains(f.notice(), "until they are embedded") {
		time.Sleep(10 * time.Millisecond)
	}
	f.wantFoundByMeaning()
}

func TestReindex(t *testing.T) {
	f := newShop(t)
	f.addMany(80)
	f.useModel("one")
	for _, want := range []int{81, 0} {
		if got := must(memory.Reindex(t.Context(), f.Open(), func(int, int) {})); got.Memories != 81 || got.Embedded != want {
			t.Errorf("got %+v, want %d embedded", got, want)
		}
	}
	f.wantFoundByMeaning()
}
