-- Team runs. All that a waiting run needs to go on is here.
CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    project    TEXT NOT NULL,
    status     TEXT NOT NULL,
    served     BOOLEAN NOT NULL, -- a server is to carry it out
    owner      TEXT NOT NULL,    -- the claim of the process that carries it out, or ''
    beat_at    BIGINT NOT NULL,
    awaits     TEXT NOT NULL,    -- the ids of the questions that hold it up
    started_at BIGINT NOT NULL,
    sealed     BYTEA NOT NULL
);
CREATE INDEX runs_by_start ON runs (project, started_at);
CREATE INDEX runs_by_status ON runs (status, served);

-- What is said in a run, and its short-term notes.
CREATE TABLE run_entries (
    project TEXT NOT NULL,
    run     TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    name    TEXT NOT NULL, -- a digest, by which a repeat is known
    kind    TEXT NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (run, seq)
);
CREATE UNIQUE INDEX run_entries_by_name ON run_entries (run, name);
CREATE INDEX run_entries_by_kind ON run_entries (run, kind, seq);

-- A run's commits as git packs, for a machine that takes the run over.
CREATE TABLE run_packs (
    project TEXT NOT NULL,
    run     TEXT NOT NULL,
    tip     TEXT NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (run, tip)
);
