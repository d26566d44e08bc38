package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/git/repo"
	"paddock/backend/internal/bounded"
)

// ErrNoGit says that the computer has no git.
var ErrNoGit = errors.New("git is not installed on this computer")

var usesSHA256 = regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`)

// scratch is an empty repository that can read another's objects, and writes only its own.
type scratch struct{ dir string }

// borrow makes one in dir, in place of whatever is there.
func (r Repository) borrow(dir string) (scratch, error) {
	if _, err := repo.FindGit(); err != nil {
		return scratch{}, ErrNoGit
	}
	theirs, err := read(r.Common, "config", maxMetaFile)
	if err != nil {
		return scratch{dir}, err
	}
	config := "[core]\nrepositoryformatversion = 1\n"
	if usesSHA256.Match(theirs) {
		config += "[extensions]\nobjectformat = sha256\n"
	}
	common := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(filepath.ToSlash(r.Common))
	config += "[lfs]\nstorage = " + common + "/lfs\"\n"
	files := map[string]string{head: "ref: refs/heads/none\n", "config": config, "objects/info/alternates": common + "/objects\"\n"}
	if err := os.RemoveAll(dir); err != nil {
		return scratch{dir}, err
	}
	if err := writeFiles(dir, files, "refs", "objects/pack", "tree"); err != nil {
		return scratch{dir}, err
	}
	return scratch{dir}, copyFiles(r.Common, dir, "shallow")
}

func (s scratch) remove() { os.RemoveAll(s.dir) }

func writeFiles(dir string, files map[string]string, folders ...string) error {
	for _, folder := range folders {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			return err
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// copyFiles copies those of the files that exist.
func copyFiles(from, to string, names ...string) error {
	for _, name := range names {
		content, err := read(from, name, maxMetaFile)
		if err == nil && content != nil {
			err = writeFiles(to, map[string]string{name: string(content)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyIndex takes along the parts of an index that is split.
func copyIndex(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	names := []string{"index"}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "sharedindex.") {
			names = append(names, entry.Name())
		}
	}
	return copyFiles(from, to, names...)
}

// run runs git with no settings but the scratch repository's, not even the person's own.
func (s scratch) run(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	tree := filepath.Join(s.dir, "tree")
	return runGit(ctx, tree, []string{"GIT_DIR=" + s.dir, "GIT_WORK_TREE=" + tree}, input, output, args...)
}

// runGit runs git with no hooks, and no settings but those of the repository that the variables name.
func runGit(ctx context.Context, dir string, variables []string, input io.Reader, output io.Writer, args ...string) error {
	git := repo.Git(ctx, append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	git.Env = append(withoutGitVariables(),
		"HOME="+dir, "XDG_CONFIG_HOME="+dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
	git.Env = append(git.Env, variables...)
	complaint := &bounded.Head{}
	git.Dir, git.Stdin, git.Stdout, git.Stderr = dir, input, output, complaint
	if err := git.Run(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("git %s: %s", args[0], cmp.Or(complaint.String(), err.Error())))
	}
	return nil
}

func withoutGitVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "GIT_") })
}

// each runs git, and visits the records of its output, which end in that byte.
func (s scratch) each(ctx context.Context, input io.Reader, end byte, visit func(string), args ...string) error {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(s.run(ctx, input, writer, args...)) }()
	for records := bufio.NewReader(reader); ; {
		record, err := records.ReadString(end)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(record[:len(record)-1])
	}
}

// commits returns those of the ids that are commits here, or tags of one.
func (s scratch) commits(ctx context.Context, ids []string) (found []string, err error) {
	var asked strings.Builder
	for _, id := range ids {
		fmt.Fprintf(&asked, "%s^{commit} %[1]s\n", id)
	}
	err = s.each(ctx, strings.NewReader(asked.String()), '\n', func(line string) {
		if objectID.MatchString(line) {
			found = append(found, line)
		}
	}, "cat-file", "--batch-check=%(rest)")
	return found, err
}

// revisions writes ids as `--stdin` reads them: those wanted, and those to leave out with their past.
func revisions(wanted, unwanted []string) *bytes.Buffer {
	var lines bytes.Buffer
	for _, id := range wanted {
		lines.WriteString(id + "\n")
	}
	for _, id := range unwanted {
		lines.WriteString("^" + id + "\n")
	}
	return &lines
}
