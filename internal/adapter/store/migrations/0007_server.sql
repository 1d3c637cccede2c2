-- A key's secret is never stored, only its SHA-256.
CREATE TABLE api_keys (
    id     TEXT PRIMARY KEY,
    hash   TEXT NOT NULL UNIQUE,
    sealed BYTEA NOT NULL
);

-- What stands in for a key for a while: a console's cookie, or the token of a sign-in link.
CREATE TABLE passes (
    hash       TEXT PRIMARY KEY,
    api_key    TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE audit_log (
    id      TEXT PRIMARY KEY,
    project TEXT NOT NULL, -- '' for what belongs to none
    made_at BIGINT NOT NULL,
    sealed  BYTEA NOT NULL
);
CREATE INDEX audit_log_by_time ON audit_log (project, made_at);

-- The calls that have had their effect, so that one sent again has no second.
CREATE TABLE receipts (
    id      TEXT PRIMARY KEY,
    project TEXT NOT NULL, -- '' for what belongs to none
    request TEXT NOT NULL, -- a digest of the operation and its arguments
    made_at BIGINT NOT NULL,
    sealed  BYTEA NOT NULL -- the answer
);
CREATE INDEX receipts_by_time ON receipts (made_at);

CREATE TABLE hosted_projects (
    id     TEXT PRIMARY KEY,
    sealed BYTEA NOT NULL
);

-- The files of each hosted project's last good record, for a replica that cannot reach the remote.
CREATE TABLE hosted_records (
    id     TEXT PRIMARY KEY,
    sealed BYTEA NOT NULL
);
