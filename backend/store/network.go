package store

import (
	"database/sql"
	"time"

	"paddock/backend/api"
)

// KeptTraffic is how many hosts are listed for a sandbox. Those that it never reached go first.
const KeptTraffic = 2000

// PutHostRule stores a rule, in place of any for the same sandbox and host.
func (s *Store) PutHostRule(rule api.HostRule) error {
	_, err := s.db.Exec("REPLACE INTO host_rules (sandbox, host, effect, local) VALUES (nullif(?, ''), ?, ?, ?)",
		rule.Sandbox, rule.Host, rule.Effect, rule.Local)
	return s.changed(err)
}

// DeleteHostRule removes a rule.
func (s *Store) DeleteHostRule(sandbox, host string) error {
	_, err := s.db.Exec("DELETE FROM host_rules WHERE coalesce(sandbox, '') = ? AND host = ?", sandbox, host)
	return s.changed(err)
}

// HostRules lists the stored rules, oldest first.
func (s *Store) HostRules() ([]api.HostRule, error) {
	return collect(s.db, func(rows *sql.Rows, rule *api.HostRule) error {
		rule.Origin = api.OriginPerson
		return rows.Scan(&rule.Sandbox, &rule.Host, &rule.Effect, &rule.Local)
	}, "SELECT coalesce(sandbox, ''), host, effect, local FROM host_rules ORDER BY rowid")
}

// AddTraffic adds to the counts. An entry with no decision leaves the last one standing.
func (s *Store) AddTraffic(entries []api.Traffic) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	sandboxes := map[string]bool{}
	for _, e := range entries {
		sandboxes[e.Sandbox] = true
		_, err := tx.Exec(`INSERT INTO traffic SELECT name, ?2, ?3, coalesce(nullif(?4, ''), 'allowed'), ?5, ?6, ?7, ?8, ?9, ?10
			FROM sandboxes WHERE name = ?1
			ON CONFLICT DO UPDATE SET decision = iif(?4 = '', decision, ?4), rule = iif(?4 = '', rule, ?5),
				allowed = allowed + ?6, denied = denied + ?7, sent = sent + ?8, received = received + ?9, last = ?10`,
			e.Sandbox, e.Host, e.Port, e.Decision, e.Rule, e.Allowed, e.Denied, e.Sent, e.Received, e.Last.UnixMilli())
		if err != nil {
			return err
		}
	}
	for sandbox := range sandboxes {
		_, err := tx.Exec(`DELETE FROM traffic WHERE rowid IN
			(SELECT rowid FROM traffic WHERE sandbox = ? ORDER BY allowed > 0 DESC, last DESC LIMIT -1 OFFSET ?)`, sandbox, KeptTraffic)
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Traffic lists a sandbox's hosts, the latest first.
func (s *Store) Traffic(sandbox string) ([]api.Traffic, error) {
	return collect(s.db, func(rows *sql.Rows, e *api.Traffic) error {
		var millis int64
		err := rows.Scan(&e.Sandbox, &e.Host, &e.Port, &e.Decision, &e.Rule, &e.Allowed, &e.Denied, &e.Sent, &e.Received, &millis)
		e.Last = time.UnixMilli(millis).UTC()
		return err
	}, "SELECT sandbox, host, port, decision, rule, allowed, denied, sent, received, last FROM traffic WHERE sandbox = ? "+
		"ORDER BY last DESC, host, port", sandbox)
}
