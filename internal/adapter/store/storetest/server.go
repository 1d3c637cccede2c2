package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Password is in every address, so that tests can look for it where it must not be.
const Password = "storetest-pw-7c1e"

// Server is a PostgreSQL on a socket in a private folder.
type Server struct {
	bin, dir string
	account  account
	janitor  *exec.Cmd
	leash    io.Closer
}

// Start makes a cluster and starts its server, with settings such as "fsync=off".
// The server ends and its files go at Close, or else when this process ends, however it does.
func Start(settings ...string) (*Server, error) {
	bin, err := findPrograms()
	if err != nil {
		return nil, err
	}
	// Not TMPDIR: a socket's path must be short, and another user may have to reach it.
	dir, err := os.MkdirTemp("/tmp", "abumi-pg-")
	if err != nil {
		return nil, err
	}
	s := &Server{bin: bin, dir: dir}
	if s.account, err = unprivileged(dir); err == nil {
		err = s.hireJanitor()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err = s.create(settings); err == nil {
		err = s.Restart()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func findPrograms() (string, error) {
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		return filepath.Dir(path), nil
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl")
	if len(found) == 0 {
		return "", errors.New("PostgreSQL's pg_ctl is neither on PATH nor under /usr/lib/postgresql: install PostgreSQL, as `make test` does")
	}
	return filepath.Dir(slices.Max(found)), nil
}

// hireJanitor starts a shell that cleans up when its input ends.
func (s *Server) hireJanitor() (err error) {
	const script = `read _; "$1/pg_ctl" stop -D "$2/data" -m immediate; rm -rf "$2"`
	s.janitor = s.command("/bin/sh", "-c", script, "janitor", s.bin, s.dir)
	if s.leash, err = s.janitor.StdinPipe(); err != nil {
		return err
	}
	return s.janitor.Start()
}

func (s *Server) create(settings []string) error {
	initdb := []string{"-D", "data", "-U", "abumi", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"}
	// Real databases seldom sort by bytes. A build without ICU has to.
	if s.run("initdb", append(initdb, "--locale-provider=icu", "--icu-locale=en-US")...) != nil {
		if err := s.run("initdb", initdb...); err != nil {
			return err
		}
	}
	settings = append([]string{"listen_addresses=''", "unix_socket_directories='" + s.dir + "'", "dynamic_shared_memory_type=mmap"}, settings...)
	return os.WriteFile(filepath.Join(s.dir, "data", "postgresql.auto.conf"), []byte(strings.Join(settings, "\n")+"\n"), 0o600)
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}, s.account.attributes()
	return cmd
}

func (s *Server) run(program string, args ...string) error {
	if out, err := s.command(filepath.Join(s.bin, program), args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, out, log)
	}
	return nil
}

// Stop ends the server as a crash would.
func (s *Server) Stop() error { return s.run("pg_ctl", "stop", "-D", "data", "-m", "immediate") }

// Restart is [Server.Stop] if the server runs, and then returns once it takes connections again.
func (s *Server) Restart() error {
	if s.run("pg_ctl", "status", "-D", "data") == nil {
		if err := s.Stop(); err != nil {
			return err
		}
	}
	return s.run("pg_ctl", "start", "-D", "data", "-l", "log", "-t", "300")
}

// Close ends the server and removes its files.
func (s *Server) Close() {
	_ = s.leash.Close()
	_ = s.janitor.Wait()
}

// NewDatabase returns the address of a new, empty database.
func (s *Server) NewDatabase(ctx context.Context) (string, error) {
	conn, err := pgx.Connect(ctx, s.address("postgres"))
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	name := "d" + strings.ToLower(rand.Text())
	_, err = conn.Exec(ctx, `CREATE DATABASE `+name+` TEMPLATE template0`)
	return s.address(name), err
}

func (s *Server) address(database string) string {
	return "postgres://abumi:" + Password + "@/" + database + "?port=5432&sslmode=disable&host=" + url.QueryEscape(s.dir)
}

// PID returns the id of the server's first process, or 0 if it is not running.
func (s *Server) PID() (pid int) {
	file, _ := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid"))
	_, _ = fmt.Sscan(string(file), &pid)
	return pid
}
