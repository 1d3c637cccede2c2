package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/bench/seed"
	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/run"
)

// weighWaits has one real server take runs of the feature team up to a question, and gives the most memory that it ever held.
func (s suite) weighWaits(ctx context.Context, out io.Writer) error {
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", s.work)
	if err != nil {
		return err
	}
	escalate := llmtest.Call(team.AskPerson, map[string]string{"condition": "design", "question": "May the store change?"})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { escalate(w, llmtest.Request{}) }))
	defer model.Close()
	site := seed.Site{Root: filepath.Join(s.work, "shop"), Home: filepath.Join(s.work, "home"), LLM: model.URL + "/v1"}
	if err := cmp.Or(txtar.Write(txtar.Parse([]byte(projecttest.Shop)), site.Root), seed.Repository(ctx, site.Root)); err != nil {
		return err
	}
	server := exec.CommandContext(ctx, abumi, "serve", "--addr", "127.0.0.1:0")
	server.Dir, server.Env = site.Root, site.Env()
	var used measure.Result
	err = site.With(func(p *project.Project) (err error) {
		if err := s.queue(ctx, p); err != nil {
			return err
		}
		used, err = measure.Server(server, func() error {
			if err := server.Start(); err != nil {
				return err
			}
			return errors.Join(s.untilAllWait(ctx, p), server.Process.Signal(os.Interrupt), server.Wait())
		})
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "### Runs that wait\n\n| Runs | Peak MB of the server | CPU ms a run, with git, from its start to its question |\n|--:|--:|--:|\n| %d | %.0f | %d |\n",
		s.waiting, float64(used.Memory)/1e6, used.CPU.Milliseconds()/int64(s.waiting))
	return err
}

func (s suite) queue(ctx context.Context, p *project.Project) error {
	source, err := team.Find(p.Tree, "feature")
	if err != nil {
		return err
	}
	feature, err := team.Parse(source)
	p.Guest = &project.Guest{Owner: "bench"} // so that a server takes them
	for i := 0; i < s.waiting && err == nil; i++ {
		_, err = run.Start(ctx, p, feature, fmt.Sprint("Add report number ", i), "bench")
	}
	return err
}

func (s suite) untilAllWait(ctx context.Context, p *project.Project) error {
	for ; ; time.Sleep(2 * time.Second) {
		listing, err := run.List(ctx, p, s.waiting)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(listing.Runs, func(r run.Summary) bool { return r.Status == run.Failed }); i >= 0 {
			return errors.New(listing.Runs[i].Reason)
		}
		if !slices.ContainsFunc(listing.Runs, func(r run.Summary) bool { return r.Status != run.Waiting }) {
			return nil
		}
	}
}
