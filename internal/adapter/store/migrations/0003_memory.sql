CREATE TABLE memories (
    id      TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    kind    TEXT NOT NULL,
    state   TEXT NOT NULL,
    session TEXT NOT NULL,
    created BIGINT NOT NULL,
    sealed  BYTEA NOT NULL
);
CREATE INDEX memories_by_time ON memories (project, created);
CREATE INDEX memories_by_session ON memories (project, session);

-- Keyed hashes by which a memory is found: its statement, its title, its links.
CREATE TABLE memory_keys (
    memory  TEXT NOT NULL,
    digest  TEXT NOT NULL,
    project TEXT NOT NULL,
    touched BIGINT NOT NULL,
    PRIMARY KEY (memory, digest)
);
CREATE INDEX memory_keys_by_digest ON memory_keys (project, digest, touched);

-- What a process needs to search, sealed. The card is NULL once a memory has left search.
-- Every change takes the next seq of the project, so a process reads only what is new to it.
CREATE TABLE memory_cards (
    memory   TEXT PRIMARY KEY,
    project  TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    embedder TEXT NOT NULL,
    card     BYTEA,
    meaning  BYTEA
);
CREATE INDEX memory_cards_by_seq ON memory_cards (project, seq);

-- The last seq given out. A project has one row, and more only after two projects were joined.
CREATE TABLE memory_clocks (
    id      TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    seq     BIGINT NOT NULL
);

-- The sessions that a memory was served to.
CREATE TABLE memory_uses (
    memory  TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    cited   BOOLEAN NOT NULL,
    PRIMARY KEY (memory, session)
);

CREATE TABLE memory_history (
    memory  TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    project TEXT NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (memory, seq)
);
