// Package store keeps the service's state in SQLite.
package store

import (
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"paddock/backend/api"
)

// Migration N makes version N. A released one is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database.
type Store struct {
	db *sql.DB
	// Prepared, as they run for every command.
	addActivity, finishActivity *sql.Stmt
}

// Open opens the database at path, creating or migrating it as needed.
func Open(path string) (*Store, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=foreign_keys(1)&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db}
	if err = s.migrate(); err == nil {
		err = s.prepareActivity()
	}
	if err != nil {
		db.Close()
		if api.HasCode(err, api.CodeConflict) {
			return nil, err
		}
		return nil, api.Errorf(api.CodeInternal, "The database %s cannot be opened: %v.", path, err).
			Then("Restore it from a backup, or move it aside to start afresh.")
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version > len(files) {
		return api.Errorf(api.CodeConflict, "A newer Paddock wrote this database (version %d; this one reads up to %d).", version, len(files)).
			Then("Install the newer Paddock again.")
	}
	if _, err := s.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for ; version < len(files); version++ {
		script, err := migrations.ReadFile(files[version])
		if err != nil {
			return err
		}
		if _, err := s.db.Exec(fmt.Sprintf("BEGIN; %s; PRAGMA user_version = %d; COMMIT", script, version+1)); err != nil {
			return fmt.Errorf("%s: %w", files[version], err)
		}
	}
	return nil
}

// Get decodes a setting into value, which it leaves alone if there is none.
func (s *Store) Get(key string, value any) error {
	var encoded string
	err := s.db.QueryRow("SELECT value FROM settings WHERE key = ?", key).Scan(&encoded)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(encoded), value)
}

// Set stores a setting.
func (s *Store) Set(key string, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		_, err = s.db.Exec("REPLACE INTO settings (key, value) VALUES (?, ?)", key, string(encoded))
	}
	return err
}

// collect scans every row of a query. The list is never nil.
func collect[T any](db *sql.DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	list := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, rows.Err()
}
