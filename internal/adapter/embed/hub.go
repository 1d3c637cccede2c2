package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// hub is the Hugging Face Hub and its cache on this machine, as the usual variables describe them.
type hub struct {
	getenv func(string) string
}

const withoutNetwork = "on a machine with no network, copy the model's folder there and set ABUMI_MODEL_DIR"

// open is the source of a file: a copy in the cache, or else a download.
func (h hub) open(ctx context.Context, r release, f file, offset int64) (io.ReadCloser, int64, error) {
	if path := h.cached(r, f); path != "" {
		content, err := os.Open(path)
		return content, 0, err
	}
	if slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(h.getenv("HF_HUB_OFFLINE"))) {
		return nil, 0, errors.New("HF_HUB_OFFLINE is set and the Hugging Face cache has no copy: unset it, or " + withoutNetwork)
	}
	endpoint := strings.TrimRight(cmp.Or(h.getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	return h.download(ctx, endpoint+"/"+r.name+"/resolve/"+r.revision+"/"+f.name, offset)
}

// cached returns the path of a sound copy of the file in any snapshot of the model, or "".
func (h hub) cached(r release, f file) string {
	snapshots := filepath.Join(h.cacheDir(), "models--"+strings.ReplaceAll(r.name, "/", "--"), "snapshots")
	entries, _ := os.ReadDir(snapshots) // no cache is no fault
	for _, entry := range entries {
		if path := filepath.Join(snapshots, entry.Name(), f.name); f.isAt(path) {
			return path
		}
	}
	return ""
}

func (h hub) cacheDir() string {
	user := cmp.Or(h.getenv("HOME"), h.getenv("USERPROFILE"))
	caches := cmp.Or(h.getenv("XDG_CACHE_HOME"), filepath.Join(user, ".cache"))
	home := cmp.Or(h.getenv("HF_HOME"), filepath.Join(caches, "huggingface"))
	dir := cmp.Or(h.getenv("HF_HUB_CACHE"), h.getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub"))
	if rest, ok := strings.CutPrefix(dir, "~"); ok {
		return filepath.Join(user, rest)
	}
	return dir
}

// patience is how long a download may go without a byte.
func (h hub) patience() time.Duration {
	if seconds, err := strconv.ParseUint(h.getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 32); err == nil && seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return 30 * time.Second
}

// download asks for a file from offset on. The default client honours the proxy variables, and
// does not pass the token on when it is redirected to another domain.
func (h hub) download(ctx context.Context, url string, offset int64) (io.ReadCloser, int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{patience: h.patience(), cancel: cancel}
	body.timer = time.AfterFunc(body.patience, func() { cancel(fmt.Errorf("nothing arrived for %s", body.patience)) })
	response, err := h.get(ctx, url, offset) //nolint:bodyclose // closing the watched body closes it
	if err != nil {
		body.stop()
		return nil, 0, fmt.Errorf("%w; check HF_ENDPOINT and any proxy, or %s", err, withoutNetwork)
	}
	body.ReadCloser = response.Body
	switch response.StatusCode {
	case http.StatusOK:
		return body, 0, nil
	case http.StatusPartialContent:
		return body, offset, nil
	}
	body.Close()
	return nil, 0, fmt.Errorf("%s answered %d %s: check HF_ENDPOINT and HF_TOKEN (the model needs none), or try again later",
		response.Request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
}

func (h hub) get(ctx context.Context, url string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if token := strings.TrimSpace(h.getenv("HF_TOKEN")); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return http.DefaultClient.Do(request)
}

// watchedBody gives up on a response that stalls, however long a moving one takes.
type watchedBody struct {
	io.ReadCloser
	patience time.Duration
	timer    *time.Timer
	cancel   context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}

func (b *watchedBody) stop() {
	b.timer.Stop()
	b.cancel(nil)
}
