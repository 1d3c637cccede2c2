//go:build unix

package acceptance

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/bench/replica"
	"abumi/internal/adapter/store/storetest"
	"abumi/internal/domain/project/projecttest"
)

func TestLeasesStayLinearizableThroughKillsPausesAndARestart(t *testing.T) {
	t.Parallel()
	database := storetest.Own(t)
	c := newCluster(t, database.URL(t), 2)
	c.host(projecttest.New(t, shopWithID).Root)
	var faults []func()
	for i := range c.replicas {
		faults = append(faults,
			func() { c.kill(i) },
			func() { c.check(c.start(i)) },
			func() { c.check(c.replicas[i].Load().Process.Signal(syscall.SIGSTOP)) },
			func() { c.check(c.replicas[i].Load().Process.Signal(syscall.SIGCONT)) },
			func() { c.check(database.Restart()) },
		)
	}
	c.underLoad(faults...)

	t.Logf("%d calls, %d sessions, %d of them granted", len(c.history), len(c.sessions), len(c.granted))
	if !linearizable(c.history) {
		t.Errorf("the history is not linearizable: %+v", c.history)
	}
	// A row that is missing was lost, and one too many is a call that had two effects.
	for table, acknowledged := range map[string][]string{"sessions": c.sessions, "memories": c.memories} {
		slices.Sort(acknowledged)
		if diff := cmp.Diff(slices.Compact(acknowledged), c.sql(`SELECT id FROM abumi.`+table+` ORDER BY id`)); diff != "" {
			t.Errorf("%s (-acknowledged +stored):\n%s", table, diff)
		}
	}
}

func TestAStoreWithoutItsLockFailsTheCheck(t *testing.T) {
	t.Parallel()
	c := newCluster(t, storetest.URL(t), 2)
	c.host(projecttest.New(t, shopWithID).Root)
	// The replicas now find a lock function that locks nothing, and a lease takes a while to write.
	c.sql(`CREATE FUNCTION abumi.pg_advisory_xact_lock(bigint) RETURNS int RETURN 0`)
	c.sql(`CREATE FUNCTION abumi.dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.1); RETURN NEW; END'`)
	c.sql(`CREATE TRIGGER dawdle BEFORE INSERT ON abumi.leases FOR EACH ROW EXECUTE FUNCTION abumi.dawdle()`)
	for i := range c.machines {
		c.kill(i)
		c.machines[i].Database += "&search_path=abumi,pg_catalog"
		c.check(c.start(i))
	}
	for range 20 {
		if c.underLoad(); !linearizable(c.history) {
			return
		}
	}
	t.Errorf("%d calls to a broken store passed the check", len(c.history))
}

func TestReplicasStartTogetherAndOneWithAnotherKeyDoesNot(t *testing.T) {
	t.Parallel()
	stranger := newCluster(t, storetest.URL(t), 4).machines[0]
	for key, want := range map[string]string{"": "needs ABUMI_ENCRYPTION_KEY", strings.Repeat("A", 43) + "=": "does not open store"} {
		stranger.Key = key
		if _, err := stranger.Serve(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with the key %q: %v", key, err)
		}
	}
}

func TestAPersonsMemoryGrowsIntoATeams(t *testing.T) {
	t.Parallel()
	f, backup := projecttest.New(t, shopWithID), filepath.Join(t.TempDir(), "laptop.backup")
	for _, args := range [][]string{{"remember", "Refunds are settled in the nightly batch"}, {"backup", backup}} {
		if out, err := abumi(f, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	server := replica.Machine{Executable: "abumi", Home: t.TempDir(), Database: storetest.URL(t), Key: storetest.Key}
	if _, err := server.Run(t.Context(), "restore", backup, "--key-file", filepath.Join(f.Env["ABUMI_HOME"], "key")); err != nil {
		t.Fatal(err)
	}
	c := newCluster(t, server.Database, 1)
	c.host(f.Root)
	var recalled struct{ Memories []struct{ Content string } }
	c.check(c.send(newCall(c.key, "recall", map[string]any{"query": "refunds"}), &recalled))
	if len(recalled.Memories) != 1 || !strings.Contains(recalled.Memories[0].Content, "nightly batch") {
		t.Errorf("the server recalls %+v", recalled)
	}

	_, err := server.Run(t.Context(), "backup", backup)
	c.check(err)
	if _, err := server.Run(t.Context(), "restore", backup, "--force"); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a restore under a running server gave %v", err)
	}
}
