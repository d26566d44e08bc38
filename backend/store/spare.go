package store

import (
	"database/sql"
	"encoding/json"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"paddock/backend/internal/atomicfile"
)

// The tables without which sandboxes would be lost, or come back with fewer rules. Sandboxes go first, as the others refer to them.
var spareTables = []string{"sandboxes", "settings", "rules", "host_rules"}

const spareDelay = 250 * time.Millisecond

type table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// spare keeps a second copy of those tables in a plain file, shortly after each change.
type spare struct {
	path string

	mu      sync.Mutex // guards pending, and is held while the file is written
	pending *time.Timer
}

func sparePath(database string) string { return database + ".spare" }

// changed notes a write to one of the spare tables, and passes its error on.
func (s *Store) changed(err error) error {
	s.spare.mu.Lock()
	defer s.spare.mu.Unlock()
	if err == nil && s.spare.pending == nil {
		s.spare.pending = time.AfterFunc(spareDelay, s.flushSpare)
	}
	return err
}

func (s *Store) flushSpare() {
	s.spare.mu.Lock()
	defer s.spare.mu.Unlock()
	if s.spare.pending == nil {
		return
	}
	s.spare.pending.Stop()
	s.spare.pending = nil
	if err := s.writeSpare(); err != nil {
		slog.Warn("the database's spare copy is out of date", "error", err)
	}
}

func (s *Store) writeSpare() error {
	var tables []table
	for _, name := range spareTables {
		read, err := readTable(s.db, name)
		if err != nil {
			return err
		}
		tables = append(tables, read)
	}
	encoded, err := json.Marshal(tables)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.spare.path, encoded, 0o600)
}

func readSpare(path string) (tables []table, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = json.NewDecoder(file).Decode(&tables)
	return tables, err
}

// readTable returns the rows before an error too.
func readTable(db *sql.DB, name string) (table, error) {
	read := table{Name: name}
	rows, err := db.Query("SELECT * FROM " + quote(name))
	if err != nil {
		return read, err
	}
	defer rows.Close()
	if read.Columns, err = rows.Columns(); err != nil {
		return read, err
	}
	for rows.Next() {
		row, cells := make([]any, len(read.Columns)), make([]any, len(read.Columns))
		for i := range row {
			cells[i] = &row[i]
		}
		if err := rows.Scan(cells...); err != nil {
			return read, err
		}
		read.Rows = append(read.Rows, row)
	}
	return read, rows.Err()
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
