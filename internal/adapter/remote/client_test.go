package remote_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/remote"
	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
)

func call(t *testing.T, r remote.Request, handler http.HandlerFunc) error {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	r.Operation, r.In = "remember", struct{}{}
	return remote.New(server.URL, "the-key").Call(t.Context(), r, new(struct{}))
}

func TestACallIsSentAgainUnderItsName(t *testing.T) {
	var names []string
	err := call(t, remote.Request{}, func(w http.ResponseWriter, r *http.Request) {
		switch names = append(names, r.Header.Get(wire.RepeatHeader)); len(names) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, "{}")
		}
	})
	if err != nil || len(names) != 3 || names[0] == "" || names[0] != names[2] {
		t.Errorf("%v after %q", err, names)
	}
}

func TestAnAnswerGivesTheKindOfError(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   fault.Kind
		silent bool
	}{
		{404, `{"error": {"kind": "not_found", "message": "no the-key\u001b[31m"}}`, fault.NotFound, false},
		{401, `{"error": {"kind": "unknown_key", "message": "no"}}`, fault.Unknown, false},
		{500, `<html>`, fault.Unavailable, true},
		{200, `<html>`, fault.Unavailable, false},
	} {
		calls := 0
		err := call(t, remote.Request{}, func(w http.ResponseWriter, _ *http.Request) {
			calls++
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if fault.KindOf(err) != c.kind || errors.Is(err, remote.ErrSilent) != c.silent || calls != 1 ||
			strings.Contains(err.Error(), "the-key") || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%d %s: %q after %d calls", c.status, c.body, err, calls)
		}
	}
}

func TestAKeyFollowsNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		if err := call(t, remote.Request{}, http.RedirectHandler(other.URL, status).ServeHTTP); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%d: %v", status, err)
		}
	}
}

func TestAddress(t *testing.T) {
	for given, want := range map[string]string{
		"HTTPS://Abumi.Example.com:443/": "https://abumi.example.com", "abumi.example.com/team/api/v1/": "https://abumi.example.com/team",
		"localhost:7420": "http://localhost:7420", "[::1]:7420": "http://[::1]:7420",
		"https://ann:secret@example.com": "", "https://example.com/?key=secret": "", "ftp://example.com": "", "": "", "abumi_secret": "",
	} {
		if got, err := remote.Address(" " + given + " "); got != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %q, %v", given, got, err)
		}
	}
	for address, want := range map[string]bool{
		"http://127.0.0.1:1": false, "https://example.com": false, "http://example.com": true, "http://localhost.example.com": true, "http://127.0.0.1.example.com": true,
	} {
		if remote.Exposed(address) != want {
			t.Errorf("%s: exposed is not %t", address, want)
		}
	}
}

func TestLoginsAreTheUsersAlone(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	if err := (remote.Logins{{Address: "https://example.com", Key: "k"}}).Save(home); err != nil {
		t.Fatal(err)
	}
	if logins, err := remote.LoadLogins(home); err != nil || logins.At("https://example.com").Key != "k" {
		t.Errorf("%v, %v", logins, err)
	}
	if err := os.Chmod(filepath.Join(home, remote.LoginsFile), 0o644); err != nil {
		t.Fatal(err)
	}
	if logins, err := remote.LoadLogins(home); logins != nil || fault.KindOf(err) != fault.Denied {
		t.Errorf("a file that others can read: %v, %v", logins, err)
	}
}
