package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"paddock/backend/api"
)

var errDamaged = errors.New("it is damaged")

func address(path, query string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}).String()
}

// readOnly addresses a database so that neither opening nor closing it writes anything.
func readOnly(path string) string {
	if _, err := os.Stat(path + "-wal"); err == nil {
		return address(path, "mode=ro&_pragma=busy_timeout(5000)")
	}
	return address(path, "immutable=1")
}

// inspect says, without touching the database, why it must not be opened.
func inspect(path string, newest int) error {
	info, err := os.Stat(path)
	if os.IsNotExist(err) {
		return nil
	}
	if _, noSpare := os.Stat(sparePath(path)); err == nil && info.Size() == 0 && noSpare == nil {
		return fmt.Errorf("%w (the file is empty)", errDamaged)
	}
	db, err := sql.Open("sqlite", readOnly(path))
	if err != nil {
		return err
	}
	defer db.Close()
	err = check(db, newest)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok &&
		(failure.Code()&0xff == sqlite3.SQLITE_CORRUPT || failure.Code() == sqlite3.SQLITE_NOTADB) {
		return fmt.Errorf("%w (%v)", errDamaged, err) //nolint:errorlint // only its words matter
	}
	return err
}

func check(db *sql.DB, newest int) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > newest {
		return api.Errorf(api.CodeConflict, "A newer Paddock wrote this database (version %d; this one reads up to %d).", version, newest).
			Then("Install the newer Paddock again.")
	}
	var verdict string
	err := db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict == "ok" && version > 0 {
		// SQLite checks its own structure, and not what the rows hold.
		err = db.QueryRow(`SELECT iif(EXISTS (SELECT 1 FROM sandboxes WHERE NOT json_valid(record))
			OR EXISTS (SELECT 1 FROM settings WHERE NOT json_valid(value)), 'a row is garbled', 'ok')`).Scan(&verdict)
	}
	if err == nil && verdict != "ok" {
		return fmt.Errorf("%w (%.200s)", errDamaged, strings.Join(strings.Fields(verdict), " "))
	}
	return err
}
