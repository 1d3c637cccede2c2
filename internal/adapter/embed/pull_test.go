package embed

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/adapter/embed/embedtest"
	"abumi/internal/base/fault"
)

// machine is a user's environment with a Hub on the loopback interface that has a tiny model.
type machine struct {
	*testing.T
	release release
	content map[string][]byte
	home    string
	env     map[string]string

	mu       sync.Mutex
	requests []string
	weights  http.HandlerFunc // answers for the weights, if not nil
}

func newMachine(t *testing.T) *machine {
	weights, _ := embedtest.Weights()
	m := &machine{T: t, home: t.TempDir(), release: release{name: "acme/tiny", revision: "0123456789"}}
	m.content = map[string][]byte{
		configFile:     []byte(embedtest.Config),
		vocabularyFile: embedtest.Vocabulary("▁", "▁rate", "▁limit", "a", "b"),
		weightsFile:    weights,
	}
	for _, name := range []string{configFile, vocabularyFile, weightsFile} {
		data := m.content[name]
		m.release.files = append(m.release.files, file{name, int64(len(data)), fmt.Sprintf("%x", sha256.Sum256(data))})
	}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.env = map[string]string{"HF_ENDPOINT": server.URL + "/", "HOME": t.TempDir()}
	return m
}

func (m *machine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	folder, name := path.Split(r.URL.Path)
	m.requests = append(m.requests, strings.Join(strings.Fields(name+" "+r.Header.Get("Range")+" "+r.Header.Get("Authorization")), " "))
	switch {
	case folder != "/acme/tiny/resolve/0123456789/":
		http.NotFound(w, r)
	case name == weightsFile && m.weights != nil:
		m.weights(w, r)
		m.weights = nil
	default:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(m.content[name]))
	}
}

func (m *machine) getenv(name string) string { return m.env[name] }
func (m *machine) dir() string               { return m.release.dir(m.home, m.getenv) }
func (m *machine) pull() error               { return m.release.pull(m.Context(), m.dir(), hub{m.getenv}, nil) }

func (m *machine) mustPull(wantRequests ...string) {
	m.Helper()
	m.requests = nil
	if err := errors.Join(m.pull(), m.release.check(m.dir(), file.isAt)); err != nil {
		m.Fatal(err)
	}
	if !slices.Equal(m.requests, wantRequests) {
		m.Errorf("requests %q, want %q", m.requests, wantRequests)
	}
}

func (m *machine) mustFail(want string) {
	m.Helper()
	if err := m.pull(); fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), want) {
		m.Errorf("pull: %v, want it unavailable with %q", err, want)
	}
	if _, err := m.release.open(m.home, m.getenv); fault.KindOf(err) != fault.NotFound {
		m.Errorf("open after a failed pull: %v, want no model", err)
	}
}

func (m *machine) write(dir, name string, data []byte) {
	m.Helper()
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name), data, 0o644)); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) copyTo(dir string) {
	for name, data := range m.content {
		m.write(dir, name, data)
	}
}

func TestPullDownloadsOnceAndRepairs(t *testing.T) {
	m := newMachine(t)
	m.mustPull(configFile, vocabularyFile, weightsFile)
	m.mustPull()
	m.write(m.dir(), weightsFile, make([]byte, len(m.content[weightsFile])))
	m.env["HF_TOKEN"] = "hf_test\n"
	m.mustPull(weightsFile + " Bearer hf_test")
}

func TestPullsAtOnceShareOneDownload(t *testing.T) {
	m := newMachine(t)
	var pulls sync.WaitGroup
	for range 3 {
		pulls.Go(func() {
			if err := m.pull(); err != nil {
				t.Error(err)
			}
		})
	}
	pulls.Wait()
	if len(m.requests) != len(m.content) {
		t.Errorf("requests %q, want one for each file", m.requests)
	}
}

func TestPullReportsProgress(t *testing.T) {
	m := newMachine(t)
	var seen []int64
	err := m.release.pull(t.Context(), m.dir(), hub{m.getenv}, func(done, _ int64) { seen = append(seen, done) })
	if err != nil || !slices.IsSorted(seen) || seen[len(seen)-1] != m.release.size() {
		t.Errorf("progress %v, %v; want it to rise to %d", seen, err, m.release.size())
	}
}

func TestPullGoesOnAfterABreak(t *testing.T) {
	m := newMachine(t)
	m.weights = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "2000")
		_, _ = w.Write(m.content[weightsFile][:1000])
	}
	m.mustFail("goes on from here")
	m.mustPull(weightsFile + " bytes=1000-")
}

func TestPullStartsAgainAfterABadPart(t *testing.T) {
	m := newMachine(t)
	m.write(m.dir(), weightsFile+".partial", []byte("junk"))
	m.mustPull(configFile, vocabularyFile, weightsFile+" bytes=4-", weightsFile)
}

func TestPullKeepsNothingThatIsNotTheModel(t *testing.T) {
	m := newMachine(t)
	m.weights = func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in to the network</html>") }
	m.mustFail("checksum")
	m.weights = http.NotFound
	m.mustFail("404 Not Found")
	m.mustPull(weightsFile)
}

func TestPullOfflineUsesTheHubCache(t *testing.T) {
	for variable, below := range map[string]string{
		"HOME": ".cache/huggingface/hub", "XDG_CACHE_HOME": "huggingface/hub", "HF_HOME": "hub", "HF_HUB_CACHE": "",
	} {
		m := newMachine(t)
		m.env["HF_HUB_OFFLINE"], m.env[variable] = "True", t.TempDir()
		m.mustFail("HF_HUB_OFFLINE")
		m.copyTo(filepath.Join(m.env[variable], below, "models--acme--tiny", "snapshots", "other"))
		m.mustPull()
	}
}

func TestModelDirIsTheFolderOfModelsOrOfTheModel(t *testing.T) {
	for _, below := range []string{"", "tiny"} {
		m := newMachine(t)
		m.env["ABUMI_MODEL_DIR"] = t.TempDir()
		m.copyTo(filepath.Join(m.env["ABUMI_MODEL_DIR"], below))
		m.mustPull()
	}
}

func TestLocalModelEmbeds(t *testing.T) {
	m := newMachine(t)
	m.copyTo(m.dir())
	embedder, err := m.release.open(m.home, m.getenv)
	if err != nil || embedder.ID() != "tiny@0123456" {
		t.Fatalf("open: %v, %v", embedder, err)
	}

	m.write(m.dir(), vocabularyFile, []byte("junk"))
	if _, err := embedder.Embed(t.Context(), []string{"rate"}); err == nil || !strings.Contains(err.Error(), "abumi model pull") {
		t.Errorf("with a damaged file: %v, want the way out", err)
	}
	m.mustPull(vocabularyFile)

	long := strings.Repeat("rate ", 200)
	v, err := embedder.Embed(t.Context(), []string{"rate limit", " rate\tlimit", "limit rate", long + "a", long + "b", ""})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(v[0], v[1]) || bytes.Equal(v[0], v[2]) || !bytes.Equal(v[3], v[4]) || v[5] == nil {
		t.Errorf("want spaces and the end of a long text ignored, order heeded and an empty text taken: %v", v)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := embedder.Embed(ctx, []string{"rate"}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}
