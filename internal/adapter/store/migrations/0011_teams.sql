-- The phases that a project, or one of its runs, has entered.
CREATE TABLE phases (
    project TEXT NOT NULL,
    run     TEXT NOT NULL, -- or ''
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (project, run)
);

-- The team files whose commands a server may run, by a hash of their content.
CREATE TABLE trusted_teams (
    project TEXT NOT NULL,
    digest  TEXT NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (project, digest)
);
