-- What waits for a person's answer.
CREATE TABLE questions (
    id       TEXT PRIMARY KEY,
    project  TEXT NOT NULL,
    run      TEXT NOT NULL, -- or ''
    status   TEXT NOT NULL,
    asked_at BIGINT NOT NULL,
    sealed   BYTEA NOT NULL
);
CREATE INDEX questions_by_status ON questions (project, status, asked_at);
CREATE INDEX questions_by_run ON questions (project, run);
