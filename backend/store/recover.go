package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/inuse"
)

// KeyRecovery holds the api.Error that tells of a damaged database, until the person has seen it.
const KeyRecovery = "recovery"

// Recover is Open, but it keeps a damaged database aside and rebuilds it, and then says so.
func Recover(path string) (*Store, *api.Error, error) {
	s, damage := connect(path)
	if !errors.Is(damage, errDamaged) {
		return s, nil, explain(path, damage)
	}
	// Until the last rename the damaged file is in place, so a kill means only that this is done again.
	aside, rebuilt := path+".damaged-"+time.Now().Format("20060102-150405.000"), path+".rebuilt"
	err := errors.Join(keepCopy(path, aside), keepCopy(path+"-wal", aside+"-wal"), removeAll(rebuilt, rebuilt+"-wal", rebuilt+"-shm"))
	var report *api.Error
	if err == nil {
		report, err = rebuild(rebuilt, aside, sparePath(path))
	}
	if err == nil {
		err = removeAll(path+"-wal", path+"-shm", aside+"-shm", sparePath(rebuilt))
	}
	if err == nil {
		err = inuse.Retry(func() error { return os.Rename(rebuilt, path) })
	}
	if err != nil {
		_ = removeAll(aside, aside+"-wal")
		return nil, nil, explain(path, fmt.Errorf("%w, and rebuilding it failed: %w", damage, err))
	}
	s, err = Open(path)
	return s, report, err
}

func keepCopy(from, to string) error {
	source, err := os.Open(from)
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

func removeAll(paths ...string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// rebuild makes a database at path from the spare copy, and from what can still be read of the damaged one.
func rebuild(path, damaged, spare string) (*api.Error, error) {
	s, err := connect(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	old, err := sql.Open("sqlite", readOnly(damaged))
	if err != nil {
		return nil, err
	}
	defer old.Close()
	names, err := collect(s.db, func(rows *sql.Rows, name *string) error { return rows.Scan(name) },
		"SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid")
	if err != nil {
		return nil, err
	}
	spared, noSpare := readSpare(spare)
	for _, name := range names {
		rows, _ := readTable(old, name) // what comes before the damage is worth having
		if at := slices.IndexFunc(spared, func(t table) bool { return t.Name == name }); at >= 0 && noSpare == nil {
			rows = spared[at]
		}
		if err := s.fill(rows); err != nil {
			return nil, err
		}
	}
	report := api.Errorf(api.CodeInternal,
		"Paddock's database was damaged. It is kept as %s, and your sandboxes, rules and settings were restored from a spare copy.", damaged).
		Then("Files, checkpoints and keys are not affected. Activity and conversations may have gaps.")
	if noSpare != nil {
		report = api.Errorf(api.CodeInternal,
			"Paddock's database was damaged. It is kept as %s, and only what could still be read was restored.", damaged).
			Then("Files, checkpoints and keys are not affected. Check that your sandboxes and their rules are all there.")
	}
	return report, errors.Join(s.distrustPhases(), s.Set(KeyRecovery, report))
}

// fill adds the rows that the table takes. Its constraints turn garbled ones away.
func (s *Store) fill(t table) error {
	if len(t.Rows) == 0 {
		return nil
	}
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quote(column)
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", quote(t.Name),
		strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1))
	for _, row := range t.Rows {
		_, _ = tx.Exec(insert, row...)
	}
	return tx.Commit()
}

// distrustPhases has the engine asked about every sandbox. A record that is a moment
// out of date could otherwise have a finished sandbox cleared away as half made.
func (s *Store) distrustPhases() error {
	_, err := s.db.Exec(`DELETE FROM sandboxes WHERE NOT json_valid(record); DELETE FROM settings WHERE NOT json_valid(value);
		UPDATE sandboxes SET record = json_set(record, '$.phase', 'started') WHERE record ->> 'phase' != 'removing'`)
	return err
}
