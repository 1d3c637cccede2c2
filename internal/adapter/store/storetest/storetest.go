// Package storetest runs a real PostgreSQL for tests and benchmarks, from the programs that are installed.
package storetest

import (
	"context"
	"sync"
	"testing"
)

// Key is an encryption key for tests.
const Key = "dGVzdHMgb25seTogbm90IGEgc2VjcmV0IGF0IGFsbCE="

// shared lasts as long as the test binary.
var shared = sync.OnceValues(func() (*Server, error) { return Start(quick...) })

// quick settings lose nothing when PostgreSQL is killed, only when the machine is.
var quick = []string{"fsync=off", "shared_buffers=32MB"}

// URL returns the address of an empty database, on a server that all tests of the binary share.
func URL(t testing.TB) string {
	t.Helper()
	server, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return server.URL(t)
}

// Own starts a server that the test may stop and restart.
func Own(t testing.TB) *Server {
	t.Helper()
	server, err := Start(quick...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// URL returns the address of a new, empty database.
func (s *Server) URL(t testing.TB) string {
	t.Helper()
	url, err := s.NewDatabase(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return url
}
