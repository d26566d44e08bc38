CREATE TABLE rules (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    sandbox TEXT REFERENCES sandboxes (name) ON DELETE CASCADE, -- NULL for a global rule
    effect  TEXT NOT NULL,
    pattern TEXT NOT NULL,
    exact   INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX rules_once ON rules (coalesce(sandbox, ''), effect, pattern, exact);

-- Entries outlive their sandbox, so its name is no reference.
CREATE TABLE activity (
    id         INTEGER PRIMARY KEY,
    time       INTEGER NOT NULL, -- Unix milliseconds
    sandbox    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    cwd        TEXT NOT NULL,
    requester  TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    reason     TEXT NOT NULL,
    exit_code  INTEGER,
    output     TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE INDEX activity_by_sandbox ON activity (sandbox, id);
