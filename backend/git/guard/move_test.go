//go:build unix

package guard

import (
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

const replace = `mv "$PWD" ~/old; git clone -q ~/old ~/"my shop"; mine ~/"my shop"/.git/hooks/post-merge`

func TestAMovedFolderTakesItsGuardAlong(t *testing.T) {
	for name, serviceIsDown := range map[string]bool{"watched": false, "while the service is down": true} {
		t.Run(name, func(t *testing.T) {
			// Nothing but its path vouches for the .git file.
			r := newRig(t, "mine .git/hooks/pre-push; git init -q --separate-git-dir ~/elsewhere linked")
			r.sh("evil .git/hooks/pre-commit")
			r.raises(".git/hooks/pre-commit")
			if serviceIsDown {
				r.stop()
			}
			r.sh(replace + "; evil ~/old/.git/hooks/pre-push")
			if serviceIsDown {
				r.restart()
				r.raises(".git/hooks/pre-commit")
			}
			clone := r.folder
			r.folder = filepath.Join(r.home, "old")
			for range 2 {
				r.check(r.guard.Move("box", "box", clone, r.folder))
			}
			r.guard.End("box")
			r.restart()
			r.answer(api.Allow, r.raises(".git/hooks/pre-commit", ".git/hooks/pre-push")[0])
			r.expect(`.git/hooks/pre-push; grep -c touch .git/hooks/pre-commit; ls ~/"my shop"/.git/hooks | grep -v sample`, "mine\n1\npost-merge")
		})
	}
}

func TestAFolderThatIsFoundLateIsInspected(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-push")
	r.stop()
	r.sh(`evil .git/hooks/pre-commit; mv "$PWD" ~/old`)
	r.restart()
	r.guard.End("box")
	old := r.folder
	r.folder = filepath.Join(r.home, "old")
	r.check(r.guard.Move("box", "box", old, r.folder))
	r.guard.Inspect("box", r.folder)
	r.begin("box", r.folder)
	r.raises(".git/hooks/pre-commit")
}
