package locate_test

import (
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"abumi/internal/domain/project/projecttest"
)

// fakeEmbedder gives texts unrelated vectors, except that it takes "Database access" for "Datenhaltung".
func fakeEmbedder(t *testing.T, calls *atomic.Int64) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		var request struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var data []map[string]any
		for i, text := range request.Input {
			if strings.Contains(text, "Database access") {
				text = "Datenhaltung"
			}
			random, values := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(text))), 0)), make([]float64, 256)
			for j := range values {
				values[j] = random.NormFloat64()
			}
			data = append(data, map[string]any{"index": i, "embedding": values})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data}) // the client may have left
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func TestDescriptionsMatchByMeaningButNeverInAHurry(t *testing.T) {
	var calls atomic.Int64
	f := projecttest.New(t, shop)
	f.Env["ABUMI_EMBED_URL"], f.Env["ABUMI_EMBED_MODEL"] = fakeEmbedder(t, &calls), "fake"

	hurried := f.NewHost()
	hurried.Hurry = time.Second
	if places := find(t, hurried, f.Root, "Datenhaltung"); len(places.Elements) > 0 || calls.Load() > 0 {
		t.Errorf("in a hurry, got %v after %d calls", places.Elements, calls.Load())
	}

	// Each short process embeds some, and leaves it for the next.
	for range 20 {
		host := f.NewHost()
		places := find(t, host, f.Root, "Datenhaltung")
		if must(t, host.Close()); len(places.Elements) > 0 {
			break
		}
	}
	leads(t, f, "Datenhaltung", "shop.store", "*")
}
