package runs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/internal/adapter/durable"
	"abumi/internal/adapter/store"
)

// A step is the unit that is not repeated after a crash: in abumi a model's call, a tool's call or a
// check, and in LangGraph a node. Each returns replySize bytes, and is stored before the next begins.
const (
	replySize = 1000
	turnSize  = 20 // steps in one of abumi's workflows, whose start and deletion are counted in
)

// langGraph replaces its state at each node, which is cheaper for it than the usual list of messages.
const langGraph = `
import sqlite3, sys
from typing import TypedDict
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph

steps, size = int(sys.argv[2]), int(sys.argv[3])
class State(TypedDict):
    n: int
    reply: str
graph = StateGraph(State)
graph.add_node("step", lambda s: {"n": s["n"] + 1, "reply": "x" * size})
graph.add_edge(START, "step")
graph.add_conditional_edges("step", lambda s: END if s["n"] >= steps else "step")
db = sqlite3.connect(sys.argv[1] + "/graph.db", check_same_thread=False)
db.execute("PRAGMA synchronous = NORMAL")  # as DBOS has it
end = graph.compile(checkpointer=SqliteSaver(db)).invoke(
    {"n": 0}, {"configurable": {"thread_id": "1"}, "recursion_limit": steps + 10}, durability="sync")
assert end["n"] == steps
`

// journalCommand is abumi's side, as a process of its own.
func journalCommand() *cobra.Command {
	return &cobra.Command{Use: "journal DIR STEPS SIZE", Hidden: true, Args: cobra.ExactArgs(3), RunE: func(cmd *cobra.Command, args []string) error {
		steps, badSteps := strconv.Atoi(args[1])
		size, badSize := strconv.Atoi(args[2])
		if err := errors.Join(badSteps, badSize); err != nil {
			return err
		}
		return journal(cmd.Context(), args[0], steps, []byte(strings.Repeat("x", size)))
	}}
}

func journal(ctx context.Context, home string, steps int, reply []byte) error {
	db, err := store.Open(ctx, store.Options{Home: home})
	if err != nil {
		return err
	}
	defer db.Close()
	engine, err := durable.Open(ctx, db)
	if err != nil {
		return err
	}
	defer engine.Close()
	for done := 0; done < steps && err == nil; done += turnSize {
		key := fmt.Sprint("run/", done)
		err = engine.Run(key, func(j *durable.Journal) (err error) {
			for i := 0; i < min(turnSize, steps-done) && err == nil; i++ {
				_, err = j.Do(ctx, "step", func(context.Context) ([]byte, error) { return reply, nil })
			}
			return err
		})
		err = errors.Join(err, engine.Forget(key))
	}
	return err
}

func (s suite) timeSteps(ctx context.Context, out io.Writer) error {
	peer := corpus.PythonTool("langgraph", "1.2.22", "langgraph-checkpoint-sqlite==3.1.2")
	python, err := s.packages.Path(ctx, peer)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir := filepath.Join(s.work, "steps")
	afresh := func() error { return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)) }
	var cases []measure.Case
	for _, argv := range [][]string{{self, "runs", "journal"}, {filepath.Join(python, "python"), "-c", langGraph}} {
		for _, steps := range []int{1, 1 + s.steps} { // the difference leaves out each one's start
			cases = append(cases, measure.Case{
				Name: filepath.Base(argv[0]), Argv: append(argv[:3:3], dir, strconv.Itoa(steps), strconv.Itoa(replySize)), Before: afresh, Env: []string{"LANGSMITH_TRACING=false"},
			})
		}
	}
	results, err := measure.Run(ctx, s.rounds, cases...)
	if err != nil {
		return err
	}
	each := func(name string, few, many measure.Result) measure.Result {
		n := time.Duration(s.steps)
		return measure.Result{Name: name, Wall: (many.Wall - few.Wall) * 1000 / n, CPU: (many.CPU - few.CPU) * 1000 / n, Memory: many.Memory}
	}
	_, err = io.WriteString(out, measure.Table("1,000 durable steps on SQLite",
		[]measure.Result{each("abumi", results[0], results[1]), each("LangGraph "+peer.Version, results[2], results[3])}))
	return err
}
