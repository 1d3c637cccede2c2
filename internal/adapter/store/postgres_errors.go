package store

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"abumi/internal/base/fault"
)

// parseURL also returns a name for messages. Its error never repeats the URL, since
// there is no telling which part of a malformed one is the password.
func parseURL(url string) (config *pgx.ConnConfig, where string, err error) {
	config, err = pgx.ParseConfig(url)
	if file, ok := errors.AsType[*fs.PathError](err); ok && !spillsPassword(url) {
		return nil, "", fault.Invalid.Errorf("ABUMI_DATABASE_URL names a file that cannot be read: %w", file)
	}
	if err != nil || spillsPassword(url) {
		return nil, "", fault.Invalid.Errorf("ABUMI_DATABASE_URL cannot be read: write it as postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=MODE, " +
			"with any of @ / ? # %% in a name or the password as %%40 %%2F %%3F %%23 %%25")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "abumi"
	}
	return config, fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database), nil
}

// spillsPassword reports whether part of a password could be taken for a host, a database or a setting.
func spillsPassword(url string) bool {
	scheme, rest, isURL := strings.Cut(url, "://")
	if !isURL || strings.Contains(scheme, "=") {
		return false // keywords and values
	}
	end := strings.IndexAny(rest, "/?#")
	return scheme != "postgres" && scheme != "postgresql" || strings.Count(rest, "@") > 1 || end >= 0 && strings.Contains(rest[end:], "@")
}

// The SQLSTATE codes that are told apart.
const (
	lockNotAvailable = "55P03"
	limitExceeded    = "54000"
	adminShutdown    = "57P01"
	crashShutdown    = "57P02"
)

func stateOf(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

func tooLong(err error) bool { return stateOf(err) == limitExceeded }

// connectionLost reports whether a connection to PostgreSQL that once worked has ended.
func connectionLost(err error) bool {
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused || pgconn.Timeout(err) {
		return false
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || stateOf(err) == adminShutdown || stateOf(err) == crashShutdown ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed)
}

// reconnecting repeats a step that changes nothing, past the pool's connections that a restart of the database has ended.
func reconnecting[T any](step func() (T, error)) (T, error) {
	for attempt := 0; ; attempt++ {
		if value, err := step(); err == nil || attempt == poolSize || !connectionLost(err) {
			return value, err
		}
	}
}

func postgresRemedy(err error) string {
	switch stateOf(err) {
	case "28000", "28P01":
		return "check the user and the password in ABUMI_DATABASE_URL"
	case "3D000":
		return "create the database first"
	case "3F000":
		return "create the schema that search_path names"
	case "42501":
		return "make the user the owner of the database"
	case "25006":
		return "it is a standby; name the primary in ABUMI_DATABASE_URL"
	case "53100":
		return "check that the database's disk has room"
	case "53300":
		return "raise max_connections, or run fewer replicas"
	case lockNotAvailable, "40P01":
		return "another process holds it; try again"
	}
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused || connectionLost(err) {
		return "check that PostgreSQL runs and can be reached, and try again"
	}
	return ""
}
