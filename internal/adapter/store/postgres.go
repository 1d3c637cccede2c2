package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"abumi/internal/base/fault"
)

const (
	ownSchema = "abumi" // unless the URL gives a search_path
	// connectionLife spreads connections after a fail-over, and bounds the age of the clock's reading.
	connectionLife = 10 * time.Minute
	// inUse is a lock that every connection shares, and that a restore takes alone.
	inUse = "\x00in use"
)

// postgres is the engine of a store that replicas share.
type postgres struct {
	*Store
	config     *pgx.ConnConfig
	searchPath string // as the URL gave it
	alone      bool

	gates         sync.Map // a lock's name to its *gate
	reads, writes road
	outbox        outbox
	clock         atomic.Pointer[clockReading]
	keyring       atomic.Uint32 // the oid of that table, which a restore makes anew
}

type clockReading struct{ database, here time.Time }

func connectPostgres(ctx context.Context, o Options, alone bool) (*Store, error) {
	config, where, err := parseURL(o.URL)
	if err != nil {
		return nil, err
	}
	s := &Store{where: where, options: o}
	s.options.Hurry = 0 // it is for SQLite alone
	p := &postgres{Store: s, config: config, searchPath: config.RuntimeParams["search_path"], alone: alone}
	s.engine = p
	// With a pool of their own, readers never wait for a connection behind writers that wait for a lock.
	if s.writer = p.pool(); alone {
		s.reader = s.writer
		s.writer.SetMaxOpenConns(1)
	} else {
		s.reader = p.pool()
	}
	if err := s.reader.PingContext(ctx); err != nil {
		return nil, errors.Join(s.failed(err), s.Close())
	}
	return s, nil
}

func (p *postgres) pool() *sql.DB {
	db := stdlib.OpenDB(*p.config, stdlib.OptionAfterConnect(p.welcome))
	db.SetMaxOpenConns(poolSize)
	db.SetMaxIdleConns(poolSize)
	db.SetConnMaxLifetime(connectionLife)
	return db
}

// dial opens a connection outside the pools.
func (p *postgres) dial(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return nil, err
	}
	return conn, p.welcome(ctx, conn)
}

// welcome sets a new connection up, or closes it.
func (p *postgres) welcome(ctx context.Context, conn *pgx.Conn) (err error) {
	defer func() {
		if err != nil {
			_ = conn.Close(ctx)
		}
	}()
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" && encoding != "SQL_ASCII" {
		return fault.Invalid.Errorf("the database's encoding is %s: create it with ENCODING 'UTF8'", encoding)
	}
	// Every query is written for an index, and a plan made while a table was small is kept. To plan it anew for each call costs more than to run it.
	settings := fmt.Sprintf(`SET idle_in_transaction_session_timeout = %d; SET tcp_user_timeout = %d; SET lock_timeout = %d;
		SET jit = off; SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
		SET plan_cache_mode = force_generic_plan`, silenceLimit.Milliseconds(), 2*silenceLimit.Milliseconds(), writerPatience.Milliseconds())
	if p.searchPath == "" {
		settings += `; SET search_path = ` + ownSchema
	}
	if _, err := conn.Exec(ctx, settings); err != nil {
		return err
	}
	if err := p.join(ctx, conn); err != nil {
		return err
	}
	var (
		now     time.Time
		keyring uint32
	)
	if err := conn.QueryRow(ctx, `SELECT clock_timestamp(), COALESCE(to_regclass('keyring')::oid, 0)`).Scan(&now, &keyring); err != nil {
		return err
	}
	p.clock.Store(&clockReading{now, time.Now()})
	if !p.keyring.CompareAndSwap(0, keyring) && p.keyring.Load() != keyring {
		return errors.New("its data was replaced while this process ran: start the process again")
	}
	return nil
}

// join takes the lock [inUse] for as long as the connection lasts.
func (p *postgres) join(ctx context.Context, conn *pgx.Conn) error {
	if !p.alone {
		_, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1)`, p.lockID(inUse))
		return err
	}
	// The wait is for the connections of a process that has only just ended.
	_, err := conn.Exec(ctx, fmt.Sprintf(`SET LOCAL lock_timeout = '2s'; SELECT pg_advisory_lock(%d)`, p.lockID(inUse)))
	if stateOf(err) == lockNotAvailable {
		return fault.Conflict.Errorf("it is in use: stop every `abumi serve` on it, then try again")
	}
	return err
}

// skew counts from the last reading by the monotonic clock, so setting this machine's time changes nothing.
func (p *postgres) skew() time.Duration {
	reading, now := p.clock.Load(), time.Now()
	skew := reading.database.Add(now.Sub(reading.here)).Sub(now)
	if skew.Abs() < time.Second {
		return 0 // as likely the reading's own delay
	}
	return skew
}

// ddl makes text sort by its bytes, as on SQLite, whatever the database's locale.
func (p *postgres) ddl(script string) string {
	script = regexp.MustCompile(`(?i)\w+\s+TEXT\b`).ReplaceAllStringFunc(script, func(column string) string {
		if strings.EqualFold(strings.Fields(column)[0], "AS") {
			return column // a cast
		}
		return column + ` COLLATE "C"`
	})
	if p.searchPath != "" {
		return script
	}
	// IF NOT EXISTS would ask for the right to create one even where an administrator has made it.
	return `DO $$ BEGIN IF current_schema() IS NULL THEN CREATE SCHEMA ` + ownSchema + `; END IF; END $$;` + script
}

func (p *postgres) hasTable(ctx context.Context, name string) (bool, error) {
	// current_schema() answers from a cache, which a wait for an advisory lock does not refresh. Reading a table does.
	found, err := Collect(ctx, p.Store, Column[string], `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1`, name)
	return len(found) > 0, err
}

func (p *postgres) columns(ctx context.Context) ([]column, error) {
	return Collect(ctx, p.Store, scanColumn, `SELECT t.relname, c.attname, upper(format_type(c.atttypid, NULL)), COALESCE(c.attnum = ANY (k.indkey), FALSE)
		FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid LEFT JOIN pg_index k ON k.indrelid = t.oid AND k.indisprimary
		WHERE t.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND t.relkind = 'r' AND c.attnum > 0 AND NOT c.attisdropped
		ORDER BY t.relname, c.attnum`)
}

func (p *postgres) analyze(ctx context.Context) error {
	grown, err := Collect(ctx, p.Store, Column[string], `SELECT relname FROM pg_class
		WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
			AND pg_relation_size(oid) / CAST(current_setting('block_size') AS BIGINT) > 2 * relpages + 1`)
	if err == nil && len(grown) > 0 {
		_, err = p.Exec(ctx, `ANALYZE (SKIP_LOCKED) `+quotedList(grown))
	}
	return err
}

func (p *postgres) address() (Dialect, string) { return PostgreSQL, p.options.URL }
