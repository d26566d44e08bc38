package copies

import (
	"testing"

	"paddock/backend/api"
)

// It takes a disk that can hold all of these names side by side.
func TestApplyRefusesGitAndNamesThatTheComputerCannotHold(t *testing.T) {
	for goos, want := range map[string]string{
		"linux": "added README, added a:b, added caf\u0065\u0301, added caf\u00e9, added con.txt, " +
			"added d/File, added d/file, added oLD, deleted old",
		"darwin": "added README refused, added a:b, added caf\u0065\u0301 refused, added caf\u00e9 refused, added con.txt, " +
			"added d/File refused, added d/file refused, added oLD, deleted old",
		"windows": "added README refused, added a:b refused, added caf\u0065\u0301, added caf\u00e9, added con.txt refused, " +
			"added d/File refused, added d/file refused, added oLD, deleted old",
	} {
		b := newBench(t)
		b.manager.OS = goos
		b.original.Write(t, "old", "first")
		b.send()
		b.original.Write(t, "readme", "mine")
		b.agent.Remove(t, "old")
		for _, name := range []string{"README", "a:b", "cafe\u0301", "caf\u00e9", "con.txt", "d/File", "d/file", "oLD"} {
			b.agent.Write(t, name, "agent")
		}
		equal(t, goos, b.listed(), want)
		b.applyAll()
		equal(t, "a refused file came home", b.original.Text("README") == "agent", goos == "linux")

		before := b.original.State(t)
		for _, name := range []string{".git/config", ".GIT/config", "d/.gIt", ".git./hooks/x", "GIT~1/config", ".g\u200cit/config"} {
			b.agent.Write(t, name, "agent")
		}
		b.applyAll()
		forged := api.PendingChange{Change: api.Change{Path: ".git/config"}}
		equal(t, "a path that was not listed", b.apply(forged)[".git/config"].Refusal, refusedGit)
		b.original.Expect(t, before)
	}
}
