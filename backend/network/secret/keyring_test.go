package secret

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"

	"paddock/backend/api"
)

// memoryRing fails in ways that a real keyring cannot be made to on cue. The scenarios use a real one.
type memoryRing struct {
	mu      sync.Mutex
	entries map[string]string
	state   error         // what Probe finds
	prompt  chan struct{} // while it is set, calls wait for it to close
	forgets bool
	calls   int
}

func newRing() *memoryRing { return &memoryRing{entries: map[string]string{}} }

func (m *memoryRing) with(act func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	act()
}

func (m *memoryRing) Probe(context.Context) (err error) {
	m.with(func() { err = m.state })
	return err
}

func (m *memoryRing) serve(act func() error) (err error) {
	var prompt chan struct{}
	m.with(func() { m.calls, prompt = m.calls+1, m.prompt })
	if prompt != nil {
		<-prompt
	}
	m.with(func() {
		if err = m.state; err == nil {
			err = act()
		}
	})
	return err
}

func (m *memoryRing) Get(entry string) (value string, err error) {
	err = m.serve(func() error {
		if value = m.entries[entry]; value == "" {
			return keyring.ErrNotFound
		}
		return nil
	})
	return value, err
}

func (m *memoryRing) Set(entry, value string) error {
	return m.serve(func() error {
		if len(value) > 2560 {
			return keyring.ErrSetDataTooBig
		}
		if !m.forgets {
			m.entries[entry] = value
		}
		return nil
	})
}

func (m *memoryRing) Delete(entry string) error {
	return m.serve(func() error { delete(m.entries, entry); return nil })
}

// hang makes calls wait, as at a prompt, until answer gives the keyring its next state.
func (m *memoryRing) hang(state error) (answer func(error)) {
	prompt := make(chan struct{})
	m.with(func() { m.state, m.prompt = state, prompt })
	return func(next error) {
		m.with(func() { m.state, m.prompt = next, nil })
		close(prompt)
		time.Sleep(time.Minute)
	}
}

func (m *memoryRing) expect(t *testing.T, want string) {
	t.Helper()
	var got string
	m.with(func() { got = strings.Join(slices.Sorted(maps.Values(m.entries)), " ") })
	if got != want {
		t.Errorf("the keyring holds %q, want %q", got, want)
	}
}

// start opens a vault as a service does. stop ends that service.
func start(t *testing.T, folder string, ring Keyring) (vault *Vault, stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	vault = open(t, folder)
	vault.UseKeyring(ctx, ring, func() {})
	return vault, stop
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectKeys compares "ID:PLACE:VALUE" of each key, and that the file holds just the values that it should.
func expectKeys(t *testing.T, vault *Vault, want string) {
	t.Helper()
	var got []string
	file, _ := os.ReadFile(vault.path)
	for _, key := range vault.List() {
		value := ""
		for _, usable := range vault.For("") {
			if usable.ID == key.ID {
				value = usable.Value
			}
		}
		if value != "" && strings.Contains(string(file), value) != (key.Kept == api.KeptInFile) {
			t.Errorf("%s is kept in the %s, yet the file reads:\n%s", key.ID, key.Kept, file)
		}
		got = append(got, key.ID+":"+string(key.Kept)+":"+value[:min(len(value), 20)])
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func expectProblem(t *testing.T, vault *Vault, words string) {
	t.Helper()
	if problem := vault.Keys().Problem; (problem == nil) != (words == "") || problem != nil && !strings.Contains(problem.Error(), words) {
		t.Errorf("the problem is %v, want %q", problem, words)
	}
}

func TestOldKeyFileMovesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, ring := t.TempDir(), newRing()
		succeed(t, os.WriteFile(filepath.Join(folder, "keys.json"), []byte(`[
			{"id": "a", "env": "A", "hosts": ["a.example"], "value": "made-up-a"},
			{"id": "own", "env": "A", "hosts": ["a.example"], "sandbox": "shop", "value": "made-up-own"}]`), 0o600))
		_, stop := start(t, folder, ring)
		stop()
		vault, _ := start(t, folder, ring)
		expectKeys(t, vault, "a:keyring:made-up-a own:keyring:")
		if own := vault.For("shop"); len(own) != 1 || own[0].Value != "made-up-own" {
			t.Errorf("shop gets %v", own)
		}
		succeed(t, vault.Set(key("a", "A", "", "made-up-new")))
		if vault.Set(key("clash", "A", "", "made-up-refused")) == nil {
			t.Error("two keys share a variable")
		}
		ring.expect(t, "made-up-new made-up-own")
	})
}

func TestTwoHomesShareNoEntry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ring := newRing()
		one, _ := start(t, t.TempDir(), ring)
		two, _ := start(t, t.TempDir(), ring)
		succeed(t, errors.Join(one.Set(key("a", "A", "", "made-up-one")), two.Set(key("a", "A", "", "made-up-two"))))
		_, err := one.Delete(func(Secret) bool { return true })
		succeed(t, err)
		ring.expect(t, "made-up-two")
	})
}

func TestUnansweredPromptHoldsNothingUp(t *testing.T) {
	for _, state := range []error{errLocked, nil} { // macOS cannot tell that it is locked
		synctest.Test(t, func(t *testing.T) {
			folder, ring := t.TempDir(), newRing()
			vault, stop := start(t, folder, ring)
			succeed(t, errors.Join(vault.Set(key("a", "A", "", "made-up-a")), vault.Set(key("gone", "GONE", "", "made-up-gone"))))
			stop()

			answer, began, calls := ring.hang(state), time.Now(), ring.calls
			vault, _ = start(t, folder, ring)
			expectKeys(t, vault, "a:unreadable: gone:unreadable:")
			time.Sleep(patience)
			succeed(t, vault.Set(key("b", "B", "", "made-up-b")))
			_, err := vault.Delete(func(s Secret) bool { return s.ID == "gone" })
			succeed(t, err)
			if waited := time.Since(began); waited > 2*patience {
				t.Errorf("waited %v", waited)
			}
			time.Sleep(time.Hour)
			expectKeys(t, vault, "a:unreadable: b:file:made-up-b")
			expectProblem(t, vault, "meanwhile: a.")
			ring.with(func() { calls = ring.calls - calls })
			if calls != 1 {
				t.Errorf("the person was asked %d times", calls)
			}

			answer(nil)
			expectKeys(t, vault, "a:keyring:made-up-a b:keyring:made-up-b")
			expectProblem(t, vault, "")
			ring.expect(t, "made-up-a made-up-b")
		})
	}
}

func TestLateWriteLeavesNoSecondCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ring := newRing()
		vault, _ := start(t, t.TempDir(), ring)
		answer := ring.hang(nil)
		succeed(t, vault.Set(key("a", "A", "", "made-up-a")))
		expectKeys(t, vault, "a:file:made-up-a")
		expectProblem(t, vault, "does not answer")
		answer(nil)
		expectKeys(t, vault, "a:keyring:made-up-a")
		ring.expect(t, "made-up-a")
	})
}

func TestKeyringThatComesAndGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, ring := t.TempDir(), newRing()
		vault, stop := start(t, folder, ring)
		succeed(t, errors.Join(vault.Set(key("a", "A", "", "made-up-a")), vault.Set(key("b", "B", "", "made-up-old"))))
		ring.with(func() { ring.state = errAbsent })
		succeed(t, vault.Set(key("b", "B", "", "made-up-new")))
		expectKeys(t, vault, "a:keyring:made-up-a b:file:made-up-new")
		stop()

		vault, _ = start(t, folder, ring)
		expectProblem(t, vault, "none was found")
		succeed(t, vault.Grant("a", api.GrantSecret{All: new(true)}))
		ring.with(func() { ring.state = nil })
		time.Sleep(2 * probeInterval)
		expectKeys(t, vault, "a:keyring:made-up-a b:keyring:made-up-new")
		ring.expect(t, "made-up-a made-up-new")
	})
}

func TestValueStaysInTheFileUnlessTheKeyringHoldsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, ring := t.TempDir(), newRing()
		vault, stop := start(t, folder, ring)
		succeed(t, vault.Set(key("long", "LONG", "", strings.Repeat("made-up-xx", 300))))
		if keys := vault.Keys(); !keys.Keyring || !strings.Contains(keys.Where, "too long for it (long)") {
			t.Errorf("got %+v", keys)
		}
		succeed(t, vault.Set(key("a", "A", "", "made-up-a")))
		ring.with(func() { ring.forgets, ring.entries = true, map[string]string{} })
		succeed(t, vault.Set(key("b", "B", "", "made-up-b")))
		expectProblem(t, vault, "refused")
		stop()

		ring.with(func() { ring.forgets = false })
		vault, _ = start(t, folder, ring)
		expectKeys(t, vault, "long:file:made-up-xxmade-up-xx a:unreadable: b:keyring:made-up-b")
		expectProblem(t, vault, "does not hold the value of: a.")
	})
}
