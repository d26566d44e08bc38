package scenario

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestNothingIsLostAndNoKeyGetsIn")
	seedCount = flag.Uint64("seeds", 1, "how many seeds it runs, each on a live folder and on a copy")
	program   = flag.String("program", "", "a paddock for it to test in place of the one just built")
)

// world is a project, a sandbox on it, and what must be true of both whatever has happened.
type world struct {
	person
	random *rand.Rand
	folder foldertest.Folder
	name   string
	copied bool
	steps  []string // so far, for the report of a failure
	serial int

	saved    []*savedVersion
	commands int               // that have run in the live folder
	keys     map[string]string // the newest for each file
	planted  []string          // all that there ever were
	// replaced is the agent's work that arrived, and that the person then saved over.
	replaced map[string]bool
	// lastApply is the checkpoint that takes it back.
	lastApply string

	digests  map[fileState]string
	searched map[any]bool // files of the data folder, and the store's objects
}

// savedVersion is a file as the person saved it.
type savedVersion struct {
	path, digest string
	time         time.Time
	commands     int
	// checkpoint is the one that it has been restored from.
	checkpoint string
}

// The steps come from the seed alone, so a failure can be run again, with -seed N -seeds 1.
func TestNothingIsLostAndNoKeyGetsIn(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	if *program != "" {
		p.check(exec.Command("install", *program, p.Path("bin/paddock")).Run())
		p.check(os.Remove(p.Path("bin/paddock-service")))
	}
	p.check(p.ImportFixture("localhost/fixture"))
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		for stream, mode := range []string{"live", "copy"} {
			t.Run(fmt.Sprintf("%s-%d", mode, seed), func(t *testing.T) {
				w := &world{
					person: person{t, p.Computer}, random: rand.New(rand.NewPCG(seed, uint64(stream))),
					name: fmt.Sprint(mode, seed), copied: mode == "copy",
					keys: map[string]string{}, replaced: map[string]bool{}, digests: map[fileState]string{}, searched: map[any]bool{},
				}
				defer func() {
					if t.Failed() || testing.Verbose() {
						t.Logf("-seed %d -seeds 1, after these steps:\n%s", seed, strings.Join(w.steps, "\n"))
					}
				}()
				w.run()
			})
		}
	}
}

func (w *world) run() {
	history := w.begin()
	// Each kind of step comes up in each run, in any order.
	deck := slices.Concat(
		slices.Repeat([]func(){w.saveFile, w.command}, 6), slices.Repeat([]func(){w.saveKey, w.turn, w.turnAndUndo, w.attackKeys}, 2),
		[]func(){w.saveBigFile, w.edit, w.undo, w.killAndSave, w.remove},
	)
	if w.copied {
		deck = append(deck, w.apply, w.apply, w.undoApply, w.killApply, w.hideWorkAndRemove, w.hideWorkAndRemove)
	} else {
		deck = append(deck, w.turn, w.saveDuringCommand, w.saveDuringCommand, w.killUndo, w.startOver)
	}
	w.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	for _, step := range deck {
		step()
		w.checkSaves(false)
		w.checkKeys()
	}
	w.note("at the end, every version is restored once more")
	w.checkSaves(true)
	if !w.copied {
		list := data[[]api.Checkpoint](w.person, "checkpoints", w.name)
		w.try("undo", w.name, "--yes", "--to", list[len(list)-1].ID, ".git")
	}
	contains(w.t, w.hostShell(string(w.folder), "git fsck --no-dangling; "+listRefs), strings.Split(history, "\n")...)
}

const listRefs = `git for-each-ref; git stash list --format=%H`

// begin makes the project and its sandbox, and lists the project's refs.
func (w *world) begin() (history string) {
	w.folder = foldertest.Folder(w.person.folder("shop"))
	w.hostShell(string(w.folder), `git init -qb main; mkdir src build; printf 'build/\ndist/\n*.db\n.env\n' > .gitignore
		echo committed | tee README.md src/cart.ts src/shop.ts > build/release.sh; git add -f .; git commit -qm first; git tag v1
		git checkout -qb topic; echo topic > README.md; git commit -qam topic; git checkout -q main; echo stashed > README.md; git stash -q`)
	for _, path := range []string{"src/cart.ts", "build/release.sh", "dist/by-hand.txt", "notes.md"} {
		w.save(path, false)
	}
	for _, path := range keyFiles {
		w.plant(path, false)
	}
	w.createSandbox()
	w.t.Cleanup(func() {
		if w.t.Failed() {
			list, _ := w.Output("paddock", "checkpoints", w.name) // the sandbox may be gone
			w.t.Log("the newest checkpoints:\n" + list)
		}
		_, err := w.Output("paddock", "rm", "--force", w.name)
		w.check(err)
	})
	return w.hostShell(string(w.folder), listRefs)
}

func (w *world) createSandbox() {
	share := string(w.folder)
	if w.copied {
		share += ":copy"
	}
	w.paddock("create", w.name, share, "--image", "localhost/fixture", "--approval", "approval-always")
	w.lastApply = ""
}

func (w *world) note(format string, args ...any) {
	w.steps = append(w.steps, fmt.Sprintf("%3d. ", len(w.steps)+1)+fmt.Sprintf(format, args...))
}

// try runs a command that may refuse, or be incomplete, and so end with status 1.
func (w *world) try(args ...string) *running {
	w.t.Helper()
	r := w.start(nil, "paddock", args...)
	if status := r.status(); status > 1 || strings.Contains(r.stderr.String(), "Something unexpected") {
		w.t.Fatalf("paddock %v: status %d\n%s", args, status, r.stderr.String())
	}
	return r
}

func (w *world) pick(choices ...string) string { return choices[w.random.IntN(len(choices))] }

func (w *world) either() bool { return w.random.IntN(2) == 0 }

// token is a word that is written only once.
func (w *world) token(kind string) string {
	w.serial++
	return fmt.Sprintf("%s-%04d", kind, w.serial)
}
