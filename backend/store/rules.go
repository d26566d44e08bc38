package store

import (
	"database/sql"

	"paddock/backend/api"
)

// AddRules stores all the rules or none, and returns them with their ids.
// A rule that is there already keeps its id.
func (s *Store) AddRules(rules []api.Rule) (added []api.Rule, err error) {
	err = s.transact(func(tx *sql.Tx) error {
		added, err = insertRules(tx, rules)
		return err
	})
	return added, err
}

func (s *Store) transact(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	if err := change(tx); err != nil {
		return err
	}
	return s.changed(tx.Commit())
}

func insertRules(tx *sql.Tx, rules []api.Rule) ([]api.Rule, error) {
	added := []api.Rule{}
	for _, rule := range rules {
		err := tx.QueryRow(`INSERT INTO rules (sandbox, effect, pattern, exact) VALUES (nullif(?, ''), ?, ?, ?)
			ON CONFLICT DO UPDATE SET exact = exact RETURNING id`, rule.Sandbox, rule.Effect, rule.Pattern, rule.Exact).Scan(&rule.ID)
		if err != nil {
			return nil, err
		}
		added = append(added, rule)
	}
	return added, nil
}

// DeleteRule removes a rule.
func (s *Store) DeleteRule(id int64) error {
	_, err := s.db.Exec("DELETE FROM rules WHERE id = ?", id)
	return s.changed(err)
}

// Rules lists all rules, oldest first.
func (s *Store) Rules() ([]api.Rule, error) {
	return collect(s.db, func(rows *sql.Rows, rule *api.Rule) error {
		return rows.Scan(&rule.ID, &rule.Sandbox, &rule.Effect, &rule.Pattern, &rule.Exact)
	}, "SELECT id, coalesce(sandbox, ''), effect, pattern, exact FROM rules ORDER BY id")
}
