CREATE TABLE sandboxes (
    name   TEXT PRIMARY KEY COLLATE NOCASE,
    record TEXT NOT NULL -- store.Sandbox, as JSON
) STRICT;

CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
