CREATE TABLE traces (
    project    TEXT NOT NULL,
    id         TEXT NOT NULL, -- of its session or run, or else its own
    trace_id   TEXT NOT NULL, -- in a collector; traces with one caller share it
    caller     TEXT NOT NULL, -- the span that its root hangs under, or ''
    called_at  BIGINT NOT NULL,
    kept_at    BIGINT NOT NULL,
    fixed      BOOLEAN NOT NULL, -- some of it was exported, so its ids stay
    sent       BOOLEAN NOT NULL, -- its root was exported
    PRIMARY KEY (project, id)
);
CREATE INDEX traces_by_age ON traces (project, kept_at);
CREATE INDEX traces_by_trace_id ON traces (project, trace_id);
CREATE INDEX traces_unsent ON traces (project, kept_at) WHERE NOT sent;

-- The spans of one call, or one part of a span that answers later.
CREATE TABLE trace_pieces (
    project       TEXT NOT NULL,
    id            TEXT NOT NULL,
    trace         TEXT NOT NULL,
    owner         TEXT NOT NULL, -- while it may yet join a session: whose it is
    span          TEXT NOT NULL, -- for a part: the span, and
    part          TEXT NOT NULL, -- which part
    started_at    BIGINT NOT NULL,
    kept_at       BIGINT NOT NULL,
    spans         BIGINT NOT NULL,
    errors        BIGINT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    size          BIGINT NOT NULL,
    sent          BOOLEAN NOT NULL,
    sealed        BYTEA NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX trace_pieces_by_trace ON trace_pieces (project, trace, started_at);
CREATE INDEX trace_pieces_by_age ON trace_pieces (project, kept_at, size);
CREATE INDEX trace_pieces_by_owner ON trace_pieces (project, owner) WHERE owner <> '';
CREATE INDEX trace_pieces_by_span ON trace_pieces (project, span) WHERE span <> '';
CREATE INDEX trace_pieces_unsent ON trace_pieces (project, kept_at) WHERE NOT sent;

-- The memories whose words no trace may keep, even one that arrives later.
CREATE TABLE trace_erasures (
    project TEXT NOT NULL,
    memory  TEXT NOT NULL,
    PRIMARY KEY (project, memory)
);

-- Work that one process at a time does for all.
CREATE TABLE trace_turns (
    project TEXT NOT NULL,
    job     TEXT NOT NULL,
    holder  TEXT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (project, job)
);
