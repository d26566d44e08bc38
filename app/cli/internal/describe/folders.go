package describe

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// NoteShares tells the person what is new, and not plain to see, in how a sandbox sees its folders.
func NoteShares(out *output.Printer, before, now api.Sandbox) {
	for _, folder := range now.Folders {
		if folder.GitOf != "" && !slices.Contains(before.Folders, folder) {
			out.Note("%s is a git worktree, so %s is shared too.", visible.Text(folder.GitOf), visible.Text(folder.Path))
		}
	}
	if before.Name != "" && before.Workdir != now.Workdir {
		out.Note("Commands now start in %s. To choose another of its folders: paddock set %s --workdir FOLDER",
			visible.Text(now.Workdir), now.Name)
	}
	var private []string
	for _, path := range now.Covers.Private {
		if !slices.Contains(before.Covers.Private, path) {
			private = append(private, strings.TrimPrefix(path, now.Folders[0].Path+string(filepath.Separator)))
		}
	}
	if len(private) > 0 {
		out.Note("Private to the sandbox, and empty until packages are installed inside: %s", visible.Text(firstFew(private)))
	}
	if now.Covers.PrivateBypassed && !before.Covers.PrivateBypassed {
		out.Note("The disk ignores case, so as NODE_MODULES or .VENV the sandbox still reaches your own. Checkpoints therefore cover them too.")
	}
	if now.State == api.Running && (before.Name == "" || !slices.Equal(before.Covers.KeptOut, now.Covers.KeptOut)) {
		NoteKeys(out, now)
	}
	if now.Covers.Problem != "" {
		out.Note("%s", visible.Text(now.Covers.Problem))
	}
	masks := slices.ContainsFunc(now.Folders, func(folder api.Folder) bool { return folder.Mode != api.Copy && folder.Sent == "" })
	if masks && len(now.Hide) > len(before.Hide) {
		if now.State == api.Running {
			out.Note("Hidden now: %s", visible.Text(cmp.Or(firstFew(now.Covers.Masked), "no file matches yet")))
		}
		if len(now.Covers.Tracked) > 0 {
			out.Note("Git tracks %s: the agent can still read what is committed, and inside git shows a change.",
				visible.Text(firstFew(now.Covers.Tracked)))
		}
		out.Note("Outside a copy, hiding is weaker: a file that you save or create can be read for a moment before it is masked.")
	}
}

// NoteKeys says in one line which files with keys a sandbox does not see.
func NoteKeys(out *output.Printer, sandbox api.Sandbox) {
	list := func(paths []string) string {
		var short []string
		for _, path := range paths {
			short = append(short, strings.TrimPrefix(path, sandbox.Folders[0].Path+string(filepath.Separator)))
		}
		return visible.Text(firstFew(short))
	}
	if len(sandbox.Covers.KeptOut) > 0 {
		out.Note("Keys kept out: %s. To let a file in: paddock set %s --show FILE", list(sandbox.Covers.KeptOut), sandbox.Name)
	}
	if len(sandbox.Covers.Exposed) > 0 {
		out.Note("Nothing is kept out without a container. Commands can read the keys in %s.", list(sandbox.Covers.Exposed))
	}
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// Folders lists a sandbox's folders as they would be typed.
func Folders(sandbox api.Sandbox) string {
	var folders []string
	for _, folder := range sandbox.Folders {
		folders = append(folders, strings.TrimSuffix(folder.Path+":"+string(folder.Mode), ":rw"))
	}
	return strings.Join(folders, ", ")
}
