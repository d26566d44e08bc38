package desktop

import (
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"paddock/app/desktop/place"
	"paddock/backend/client"
)

// remembered is what the window keeps between runs. It belongs to this desktop, and not to the service.
type remembered struct {
	place.Rect      // while it was not maximised
	Maximised  bool `json:"maximised"`
	// ClosesQuietly is set once the person has said to keep running where there is no tray.
	ClosesQuietly bool `json:"closesQuietly"`
}

type memory struct {
	file  string
	mu    sync.Mutex // guards saved and the file
	saved remembered
}

// recall starts afresh if the file is missing or damaged.
func recall(file string) *memory {
	m := &memory{file: file}
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &m.saved) != nil {
		m.saved = remembered{}
	}
	return m
}

func (m *memory) get() remembered {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.saved
}

func (m *memory) change(edit func(*remembered)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.saved
	if edit(&m.saved); m.saved == before {
		return
	}
	err := os.MkdirAll(filepath.Dir(m.file), 0o700)
	if err == nil {
		err = client.SaveFile(m.file, 0o600, func(to io.Writer) error { return json.NewEncoder(to).Encode(m.saved) })
	}
	if err != nil {
		slog.Warn("the window's place is not remembered", "error", err)
	}
}
