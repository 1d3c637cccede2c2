-- What the guard told agents. It holds no text that an agent or a person wrote.
CREATE TABLE alerts (
    id        TEXT PRIMARY KEY,
    project   TEXT NOT NULL,
    raised_at BIGINT NOT NULL,
    rule      TEXT NOT NULL,
    severity  TEXT NOT NULL,
    action    TEXT NOT NULL,
    operation TEXT NOT NULL,
    phase     TEXT NOT NULL,
    client    TEXT NOT NULL,
    session   TEXT NOT NULL,
    branch    TEXT NOT NULL,
    element   TEXT NOT NULL,
    file      TEXT NOT NULL,
    resolved  BOOLEAN NOT NULL, -- the finding went away by the agent's own work
    person    BOOLEAN NOT NULL  -- a person stepped in
);
CREATE INDEX alerts_by_time ON alerts (project, raised_at);
