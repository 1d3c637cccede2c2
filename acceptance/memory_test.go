package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

const writers, writesEach = 8, 24

// Eight servers write to a new store at once, and half are killed in mid-stream.
func TestEveryAcknowledgedMemorySurvivesOnce(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	var (
		acknowledged sync.Map // content to id
		group        sync.WaitGroup
	)
	for w := range writers {
		group.Go(func() { writeMemories(t, f, w, &acknowledged) })
	}
	group.Wait()

	found, err := memory.List(t.Context(), f.Open(), memory.Filter{Limit: writers * writesEach})
	if err != nil {
		t.Fatal(err)
	}
	stored := map[string]string{}
	for _, m := range found.Memories {
		if stored[m.Content] != "" {
			t.Errorf("%q is stored twice", m.Content)
		}
		stored[m.Content] = m.ID
	}
	for content, id := range acknowledged.Range {
		recalled, err := memory.Recall(t.Context(), f.Open(), memory.Query{Text: content.(string), Limit: 100})
		if stored[content.(string)] != id || err != nil || !slices.Contains(memory.IDs(recalled.Memories), id.(string)) {
			t.Errorf("%q was acknowledged as %s, and is stored as %q (%v)", content, id, stored[content.(string)], err)
		}
	}
	if least := writers/2*writesEach*2/3 + writesEach/3; len(stored) <= least {
		t.Errorf("%d memories are stored, want more than %d", len(stored), least)
	}
}

// writeMemories says facts of its own and facts that all say, four at a time. An odd writer is killed on the way.
func writeMemories(t *testing.T, f *projecttest.Fixture, writer int, acknowledged *sync.Map) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "abumi", "mcp", "-C", f.Root)
	cmd.Env = append(os.Environ(), "ABUMI_HOME="+f.Env["ABUMI_HOME"], "ABUMI_MODEL_DIR=", "ABUMI_EMBED_URL=", "ABUMI_ENCRYPTION_KEY=")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "writer"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Error(err)
		return
	}
	defer session.Close()
	doomed := writer%2 == 1
	var calls sync.WaitGroup
	for i := range writesEach {
		content := fmt.Sprintf("Writer %d says %d", writer, i)
		if i%3 == 0 {
			content = fmt.Sprint("Everybody says ", i)
		}
		calls.Go(func() {
			id, err := rememberOver(t, session, content)
			if err != nil {
				if !doomed {
					t.Errorf("writer %d: %v", writer, err)
				}
				return
			}
			if first, _ := acknowledged.LoadOrStore(content, id); first != id {
				t.Errorf("%q has the ids %s and %s", content, first, id)
			}
			if doomed && i >= 2*writer { // while its other calls are under way
				_ = cmd.Process.Kill()
			}
		})
		if i%4 == 3 {
			calls.Wait()
		}
	}
}

func rememberOver(t *testing.T, session *mcp.ClientSession, content string) (id string, err error) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "remember", Arguments: map[string]any{"content": content}})
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(result)
	if err != nil || result.IsError {
		return "", fmt.Errorf("remember gave %s: %w", data, err)
	}
	var reply struct{ StructuredContent memory.RememberReply }
	err = json.Unmarshal(data, &reply)
	return reply.StructuredContent.Memory.ID, err
}
