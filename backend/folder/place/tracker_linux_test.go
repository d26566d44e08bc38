package place

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func sh(t *testing.T, folder, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestWhereAFolderWent(t *testing.T) {
	for script, want := range map[string]struct{ seen, later Move }{
		"mv a/p a/old; mkdir a/p":  {Move{To: "a/old", Replaced: true}, Move{To: "a/old", Replaced: true}},
		"mv a b":                   {Move{To: "b/p"}, Move{To: "b/p"}},
		"mv a b; ln -s b a":        {Move{To: "b/p"}, Move{To: "b/p"}},
		"mv a/p a/q; ln -s q a/p":  {Move{To: "a/q"}, Move{To: "a/q"}},
		"mkdir -p x/y; mv a/p x/y": {Move{To: "x/y/p"}, Move{}},
		"rmdir a/p":                {Move{Deleted: true}, Move{}},
		"rmdir a/p; mkdir a/p":     {Move{Deleted: true, Replaced: true}, Move{Replaced: true}},
	} {
		t.Run(script, func(t *testing.T) {
			root, _ := filepath.EvalSymlinks(t.TempDir())
			sh(t, root, "mkdir -p a/p")
			path := root + "/a/p"
			identities := map[string]string{path: IdentityAt(path)}
			follow := func() (*Tracker, chan struct{}) {
				tracker, told := new(Tracker), make(chan struct{}, 100)
				tracker.Follow(t.Context(), identities, func() { told <- struct{}{} })
				t.Cleanup(tracker.Stop)
				return tracker, told
			}
			expect := func(tracker *Tracker, told chan struct{}, want Move) {
				t.Helper()
				select {
				case <-told:
				case <-time.After(time.Minute):
					t.Fatal("the move is not noticed")
				}
				if want.Path = path; want.To != "" {
					want.To = filepath.Join(root, want.To)
				}
				if got := tracker.Moves(); !slices.Equal(got, []Move{want}) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			}
			tracker, told := follow()
			if sh(t, root, "chmod 0 a/p; chmod 755 a/p; mv a/p a/q; mv a/q a/p"); len(tracker.Moves()) > 0 {
				t.Fatal("a folder that is in its place counts as moved")
			}
			sh(t, root, script)
			expect(tracker, told, want.seen)
			tracker, told = follow() // as the next service would
			expect(tracker, told, want.later)
		})
	}
}
