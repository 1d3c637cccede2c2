-- No index holds what a heartbeat writes, which lets PostgreSQL update the row in place.
DROP INDEX sessions_by_status;
ALTER TABLE sessions ADD COLUMN owner TEXT NOT NULL DEFAULT ''; -- a keyed hash, or ''
ALTER TABLE sessions ADD COLUMN ended_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN holder BYTEA; -- what others are told of it, sealed
ALTER TABLE sessions ADD COLUMN told BYTEA; -- what it has been told, sealed
ALTER TABLE sessions ADD COLUMN told_at BIGINT NOT NULL DEFAULT 0;
UPDATE sessions SET told_at = heartbeat_at, ended_at = CASE WHEN status = 'active' THEN 0 ELSE heartbeat_at END;
CREATE INDEX sessions_by_end ON sessions (project, status, ended_at);
CREATE INDEX sessions_by_client ON sessions (project, client, status);

ALTER TABLE leases ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE leases ADD COLUMN since BIGINT NOT NULL DEFAULT 0; -- the start of its session
DELETE FROM leases WHERE session IN (SELECT id FROM sessions WHERE status <> 'active');
UPDATE leases SET (project, since) = (SELECT project, started_at FROM sessions WHERE id = session);
CREATE INDEX leases_by_element ON leases (project, element);
CREATE INDEX leases_held_alone ON leases (project) WHERE exclusive;

-- For how long things are kept. Without a row, for ever.
CREATE TABLE retention (
    kind      TEXT PRIMARY KEY,
    days      BIGINT NOT NULL,
    pruned_at BIGINT NOT NULL
);
