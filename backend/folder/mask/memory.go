package mask

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/internal/atomicfile"
)

const (
	maxKnown = 50_000
	maxPins  = 2 * maxMasks
)

// memory is what Keys must know after a restart. Its JSON is a stored format: only add to it. It holds no secret.
type memory struct {
	Salt string `json:"salt"`
	// Known has a fingerprint of each secret that the sandbox has had, with its path.
	Known map[string]bool `json:"known"`
	// Pins are the files, by path, that their own name and place would not keep out.
	Pins map[string]pin `json:"pins"`
	// Show is the setting that the pins were made under.
	Show []string `json:"show"`

	file        string
	pinnedNames map[string]bool
	changed     bool
}

type pin struct {
	// Name says how it is read: a symlink's, if one leads to it.
	Name string `json:"name"`
	// Moved is set if it was kept out at another path.
	Moved bool `json:"moved,omitempty"`
}

func loadMemory(file string) (m memory) {
	if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &m) != nil || m.Known == nil || m.Pins == nil {
		m = memory{Salt: rand.Text(), Known: map[string]bool{}, Pins: map[string]pin{}} // the sandbox's own keys are then kept out too
	}
	m.file, m.pinnedNames = file, map[string]bool{}
	for path := range m.Pins {
		m.pinnedNames[filepath.Base(path)] = true
	}
	return m
}

func (m *memory) save() {
	if !m.changed || m.file == "" {
		return
	}
	content, err := json.Marshal(m)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(m.file), 0o700)
	}
	if err == nil {
		err = atomicfile.Write(m.file, content, 0o600)
	}
	if m.changed = err != nil; m.changed {
		slog.Warn("what is known of a sandbox's key files cannot be saved", "error", err)
	}
}

func (m *memory) fingerprint(path, value string) string {
	mac := hmac.New(sha256.New, []byte(m.Salt))
	mac.Write([]byte(path + "\x00" + value))
	return fmt.Sprintf("%.12x", mac.Sum(nil))
}

func (m *memory) knows(path, value string) bool { return m.Known[m.fingerprint(path, value)] }

// learn reports whether there was room.
func (m *memory) learn(path string, values []string) bool {
	if len(m.Known)+len(values) > maxKnown {
		return false
	}
	for _, value := range values {
		m.Known[m.fingerprint(path, value)], m.changed = true, true
	}
	return true
}

func (m *memory) pin(path string, p pin) {
	if len(m.Pins) < maxPins && m.Pins[path] != p {
		m.Pins[path], m.pinnedNames[filepath.Base(path)], m.changed = p, true, true
	}
}

func (m *memory) keepPins(keep func(path string) bool) {
	before := len(m.Pins)
	maps.DeleteFunc(m.Pins, func(path string, _ pin) bool { return !keep(path) })
	m.changed = m.changed || len(m.Pins) < before
	m.save()
}

// follow lets a glob that the person has added show a file that had moved.
func (m *memory) follow(show []string) {
	if slices.Equal(show, m.Show) {
		return
	}
	m.Show, m.changed = show, m.changed || len(m.Pins) > 0
	for path, p := range m.Pins {
		m.Pins[path] = pin{Name: p.Name}
	}
}
