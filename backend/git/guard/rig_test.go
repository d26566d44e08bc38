//go:build unix

package guard

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/store"
)

// rig is a repository under a guard whose ticks the test gives itself.
type rig struct {
	*testing.T
	home, folder string
	polling      bool
	approver     *approval.Queue
	guard        *Guard
	stop         func()
}

// prelude has evil write a program that leaves a mark outside the folder when it runs.
const prelude = `set -e
evil() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\ntouch "%s/ran"\n' "$HOME" > "$1"; chmod +x "$1"; }
mine() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\necho mine\n' > "$1"; chmod +x "$1"; }
`

func newRig(t *testing.T, before string) *rig {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	r := &rig{T: t, home: home, folder: filepath.Join(home, "my shop")}
	r.check(err)
	r.check(os.Mkdir(r.folder, 0o755))
	r.sh(`printf '[user]\nname=A\nemail=a@example.com\n[protocol "file"]\nallow=always\n[init]\ndefaultBranch=main\n' > ~/.gitconfig
		git init -q; echo a > a; git add a; git commit -qm first
		` + before)
	db, err := store.Open(filepath.Join(home, "db"))
	r.check(err)
	t.Cleanup(func() { db.Close() })
	r.approver, err = approval.NewQueue(db, func() {})
	r.check(err)
	r.restart()
	t.Cleanup(func() { r.stop() })
	r.begin("box", r.folder)
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) restart() {
	if r.stop != nil {
		r.stop()
	}
	ctx, cancel := context.WithCancel(context.Background())
	guard, err := open(ctx, filepath.Join(r.home, "data"), []string{filepath.Join(r.home, ".gitconfig")}, r.approver)
	r.check(err)
	if r.polling {
		guard.subscribe = func(folder string) feed {
			deaf := guard.pace.subscribe(folder)
			deaf.Close() // from now on it knows as little as where there are no events
			return deaf
		}
	}
	r.guard, r.stop = guard, func() {
		cancel()
		guard.run()
		r.awaitCards(0)
	}
}

func (r *rig) begin(name string, folders ...string) { r.check(r.guard.Begin(name, name, folders)) }

func (r *rig) try(script string) (string, error) {
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Env = r.folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (r *rig) sh(script string) string {
	r.Helper()
	output, err := r.try(script)
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

func (r *rig) expect(script, want string) {
	r.Helper()
	if got := r.sh(script); got != want {
		r.Errorf("%s: got %q, want %q", script, got, want)
	}
}

// runs reports whether a script runs what evil wrote.
func (r *rig) runs(script string) bool {
	_, _ = r.try(script)
	return os.Remove(filepath.Join(r.home, "ran")) == nil
}

// runUntilIdle ticks until the guard has nothing more to do, and returns the cards.
func (r *rig) runUntilIdle() []api.Approval {
	r.Helper()
	for ticks := 0; ; ticks++ {
		r.guard.mu.Lock()
		r.guard.refresh(unhurried, unhurried) // a loaded machine must not cut it short
		r.guard.mu.Unlock()
		r.guard.step()
		if ticks >= 2 && len(r.guard.suspects) == 0 {
			return r.cards()
		}
		if ticks > 1000 {
			r.Fatal("the guard does not come to rest")
		}
	}
}

func (r *rig) cards() []api.Approval {
	r.Helper()
	r.guard.mu.Lock()
	shown := 0
	for _, record := range r.guard.records {
		if record.withdraw != nil && !record.dismissed {
			shown++
		}
	}
	r.guard.mu.Unlock()
	return r.awaitCards(shown)
}

func (r *rig) awaitCards(count int) []api.Approval {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		cards := r.approver.Waiting()
		if len(cards) == count {
			slices.SortFunc(cards, func(a, b api.Approval) int { return strings.Compare(a.Subject, b.Subject) })
			return cards
		}
		if time.Now().After(deadline) {
			r.Fatalf("waiting for %d cards: %+v", count, cards)
		}
	}
}

// raises runs until idle, and expects cards with exactly these subjects, relative to the folder.
func (r *rig) raises(subjects ...string) []api.Approval {
	r.Helper()
	cards := r.runUntilIdle()
	var got []string
	for _, card := range cards {
		got = append(got, strings.TrimPrefix(card.Subject, r.folder+"/"))
	}
	if !slices.Equal(got, subjects) {
		r.Fatalf("cards: got %q, want %q", got, subjects)
	}
	return cards
}

func (r *rig) answer(verdict api.Verdict, cards ...api.Approval) {
	r.Helper()
	for _, card := range cards {
		_, err := r.approver.Answer(card.ID, api.Answer{Verdict: verdict}, "test")
		r.check(err)
	}
}
