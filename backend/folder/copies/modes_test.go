//go:build unix

package copies

import (
	"testing"

	"paddock/tests/foldertest"
)

func TestAServerKeepsTheModesThatWindowsCannot(t *testing.T) {
	f := newRemoteBench(t)
	f.manager.OS = "windows"
	home := foldertest.Folder(f.Folder)
	asWindows := func(script string) { f.sh(home, script+"; find . -name .git -prune -o -type f -exec chmod 666 {} +") }
	modes := func(files string) string {
		return f.sh(f.agent, "echo $(stat -c %a "+files+" 2>/dev/null || stat -f %Lp "+files+")")
	}

	asWindows("mkdir bin; echo 1 >bin/run; echo 1 >notes; git init -q; git config core.filemode false; git add .; git add --chmod=+x bin/run")
	f.send()
	equal(t, "as sent", modes("bin/run notes"), "755 644")
	equal(t, "pending at first", f.listed(), "")

	asWindows("echo 2 >bin/run; echo 1 >later; git add --chmod=+x later")
	equal(t, "edits sent", f.sendEdits().Changed, 2)
	equal(t, "after edits", modes("bin/run later"), "755 755")

	for _, version := range []string{"3", "4"} {
		f.sh(f.agent, "echo "+version+" | tee bin/run new; chmod 700 new")
		for path, result := range f.applyAll() {
			equal(t, "what kept "+path+" from its place", result.Refusal+result.SavedAs, "")
			equal(t, path+" needed a merge", result.Merged, false)
		}
		asWindows("true")
		equal(t, "applied", home.Text("bin/run")+home.Text("new"), version+"\n"+version+"\n")
		equal(t, "edits after an apply", f.sendEdits().Changed, 0)
	}
	equal(t, "at the end", modes("bin/run new"), "755 700")

	f.sh(f.agent, "rm -r bin")
	equal(t, "a deletion", f.listed(), "deleted bin/run")
}
