CREATE TABLE change_requests (
    id         TEXT PRIMARY KEY,
    project    TEXT NOT NULL,
    status     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    sealed     BYTEA NOT NULL
);
CREATE INDEX change_requests_by_status ON change_requests (project, status, created_at);
