package store

import (
	"database/sql"
	"errors"
	"math"
	"strings"
	"time"

	"paddock/backend/api"
)

// KeptActivity is how many entries the log holds before it drops the oldest.
const KeptActivity = 200_000

// activityLimits keep one sandbox from pushing the others out of the log, or filling the disk with it.
type activityLimits struct{ all, ofSandbox, longOfSandbox int }

// An entry is long if its subject and folder have more bytes than this.
const longEntry = 4 << 10

// ActivityQuery selects entries of the log. Empty fields select all.
type ActivityQuery struct {
	Sandbox string
	Search  string
	Before  int64
	Since   time.Time
	Limit   int
}

func (s *Store) prepareActivity() (err error) {
	s.addActivity, err = s.db.Prepare(`INSERT INTO activity (time, sandbox, kind, subject, cwd, requester, outcome, decided_by, reason, output)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	if err == nil {
		s.finishActivity, err = s.db.Prepare("UPDATE activity SET exit_code = ?, output = ? WHERE id = ?")
	}
	return err
}

// AddActivity logs a decision and returns the entry's id.
func (s *Store) AddActivity(entry api.Activity) (int64, error) {
	result, err := s.addActivity.Exec(entry.Time.UnixMilli(), entry.Sandbox, entry.Kind, entry.Subject, entry.Cwd,
		entry.Requester, entry.Outcome, entry.DecidedBy, entry.Reason, entry.Output)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	if err == nil && id%1000 == 0 {
		err = s.trimActivity(entry.Sandbox, activityLimits{all: KeptActivity, ofSandbox: KeptActivity / 2, longOfSandbox: 1000})
	}
	return id, err
}

func (s *Store) trimActivity(sandbox string, kept activityLimits) error {
	keep := func(newest int, where string, args ...any) error {
		_, err := s.db.Exec("DELETE FROM activity WHERE id IN (SELECT id FROM activity WHERE "+where+" ORDER BY id DESC LIMIT -1 OFFSET ?)",
			append(args, newest)...)
		return err
	}
	return errors.Join(
		keep(kept.longOfSandbox, "sandbox = ? AND octet_length(subject) + octet_length(cwd) > ?", sandbox, longEntry),
		keep(kept.ofSandbox, "sandbox = ?", sandbox),
		keep(kept.all, "true"),
	)
}

// FinishActivity adds how a command ended. The exit code is nil if it is not known.
func (s *Store) FinishActivity(id int64, exitCode *int, output string) error {
	_, err := s.finishActivity.Exec(exitCode, output, id)
	return err
}

// Activity lists entries, newest first.
func (s *Store) Activity(query ActivityQuery) ([]api.Activity, error) {
	if query.Before == 0 {
		query.Before = math.MaxInt64
	}
	where, args := "id < ? AND time >= ?", []any{query.Before, query.Since.UnixMilli()}
	if query.Sandbox != "" {
		where, args = where+" AND sandbox = ?", append(args, query.Sandbox)
	}
	if query.Search != "" {
		literal := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(query.Search)
		where += ` AND concat_ws(char(10), subject, outcome, decided_by, reason, requester) LIKE ? ESCAPE '\'`
		args = append(args, "%"+literal+"%")
	}
	return collect(s.db, func(rows *sql.Rows, entry *api.Activity) error {
		var millis int64
		err := rows.Scan(&entry.ID, &millis, &entry.Sandbox, &entry.Kind, &entry.Subject, &entry.Cwd, &entry.Requester,
			&entry.Outcome, &entry.DecidedBy, &entry.Reason, &entry.ExitCode, &entry.Output)
		entry.Time = time.UnixMilli(millis).UTC()
		return err
	}, `SELECT id, time, sandbox, kind, subject, cwd, requester, outcome, decided_by, reason, exit_code, output
		FROM activity WHERE `+where+" ORDER BY id DESC LIMIT ?", append(args, query.Limit)...)
}
