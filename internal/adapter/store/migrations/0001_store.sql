CREATE TABLE migrations (
    name TEXT PRIMARY KEY
);

-- The data key, sealed under the user's key. Changing the user's key rewrites this row alone.
CREATE TABLE keyring (
    id      BIGINT PRIMARY KEY,
    wrapped BYTEA NOT NULL
);

-- The names under which a project has been seen: "id:…", "origin:…" and "dir:…".
CREATE TABLE project_names (
    name    TEXT PRIMARY KEY,
    project TEXT NOT NULL
);
