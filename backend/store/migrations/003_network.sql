CREATE TABLE host_rules (
    sandbox TEXT REFERENCES sandboxes (name) ON DELETE CASCADE, -- NULL for a global rule
    host    TEXT NOT NULL,
    effect  TEXT NOT NULL, -- allow, deny, or ask for a built-in rule that was removed
    local   INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX host_rules_once ON host_rules (coalesce(sandbox, ''), host);

CREATE TABLE traffic (
    sandbox  TEXT NOT NULL REFERENCES sandboxes (name) ON DELETE CASCADE,
    host     TEXT NOT NULL,
    port     INTEGER NOT NULL,
    decision TEXT NOT NULL,
    rule     TEXT NOT NULL,
    allowed  INTEGER NOT NULL,
    denied   INTEGER NOT NULL,
    sent     INTEGER NOT NULL,
    received INTEGER NOT NULL,
    last     INTEGER NOT NULL, -- Unix milliseconds
    PRIMARY KEY (sandbox, host, port)
) STRICT;
