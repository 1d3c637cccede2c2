CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    project      TEXT NOT NULL,
    status       TEXT NOT NULL,
    client       TEXT NOT NULL, -- the conversation that its hooks belong to, or ''
    connection   TEXT NOT NULL, -- the MCP connection that started it, or ''
    started_at   BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    sealed       BYTEA NOT NULL
);
CREATE INDEX sessions_by_status ON sessions (project, status, heartbeat_at);
CREATE INDEX sessions_by_start ON sessions (project, started_at);

-- A row counts only while its session is live.
CREATE TABLE leases (
    session   TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    element   TEXT NOT NULL,
    exclusive BOOLEAN NOT NULL,
    PRIMARY KEY (session, element)
);

CREATE TABLE session_files (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    path    TEXT NOT NULL,
    PRIMARY KEY (session, path)
);
