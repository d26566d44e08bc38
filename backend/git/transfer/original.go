package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/git/repo"
)

// Of the person's settings, these say how files lie on disk and who commits. None names a program.
var checkoutSetting = regexp.MustCompile(`^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|` +
	`excludesfile|attributesfile|sparsecheckout|sparsecheckoutcone|sharedrepository|trustctime|checkstat)|user\.(name|email))$`)

// Original is the person's checkout, opened to work on. Git runs in a scratch repository that shares its objects and gets
// only some of its settings, so no hook, filter or merge driver runs, whatever the files that an agent wrote ask for.
type Original struct {
	Repository
	Folder string

	scratch  scratch
	settings []setting
}

type setting struct{ key, value string }

// Open needs a Close, unless it fails. What works on files, commits or pushes also needs ReadSettings.
func (r Repository) Open(folder string) (*Original, error) {
	dir, err := os.MkdirTemp("", "paddock-git-")
	if err != nil {
		return nil, err
	}
	o := &Original{Repository: r, Folder: folder, scratch: scratch{dir}}
	// Below the temporary folder, which keeps others out.
	if o.scratch, err = r.borrow(filepath.Join(dir, "git")); err == nil {
		err = copyFiles(r.Common, o.scratch.dir, "info/exclude", "info/attributes")
	}
	if err == nil {
		err = copyFiles(r.Own, o.scratch.dir, "info/sparse-checkout")
	}
	if err != nil {
		os.RemoveAll(dir)
		return nil, err
	}
	return o, nil
}

// Close deletes the scratch repository.
func (o *Original) Close() { os.RemoveAll(filepath.Dir(o.scratch.dir)) }

// ownVariables are those of the service's that lead git to the person's settings and login.
func ownVariables(prefixes ...string) []string {
	variables := []string{"HOME=" + os.Getenv("HOME"), "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME")}
	if home, err := os.UserHomeDir(); err == nil && os.Getenv("HOME") == "" {
		variables[0] = "HOME=" + home
	}
	for _, variable := range os.Environ() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
			variables = append(variables, variable)
		}
	}
	return variables
}

// ReadSettings takes the person's own.
func (o *Original) ReadSettings(ctx context.Context) error {
	own, err := repo.OwnSettings(ctx, o.Folder)
	for _, s := range own {
		o.settings = append(o.settings, setting{s.Key, s.Value})
	}
	return err
}

func records(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}

func (o *Original) setting(key string) (value string) {
	for _, s := range o.settings {
		if s.key == key {
			value = s.value
		}
	}
	return value
}

// variables gives git the settings that match, and the extra ones.
func (o *Original) variables(wanted *regexp.Regexp, extra ...setting) []string {
	settings := []setting{{"user.name", "Paddock"}, {"user.email", "paddock@localhost"}}
	for _, s := range o.settings {
		if wanted.MatchString(s.key) {
			settings = append(settings, s)
		}
	}
	settings = append(settings, extra...)
	variables := append(ownVariables("GIT_AUTHOR_", "GIT_COMMITTER_"), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_OBJECT_DIRECTORY="+filepath.Join(o.Common, "objects"), fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	for i, s := range settings {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return variables
}

// git runs a command on the objects alone, and returns its output, also when it fails.
func (o *Original) git(ctx context.Context, input io.Reader, args ...string) (string, error) {
	return files{o, filepath.Join(o.scratch.dir, "tree"), filepath.Join(o.scratch.dir, "index")}.git(ctx, input, args...)
}

// files is a folder with an index.
type files struct {
	*Original
	folder, index string
}

func (f files) git(ctx context.Context, input io.Reader, args ...string) (string, error) {
	extra := []setting{{"core.splitindex", "false"}}
	if f.setting("filter.lfs.process")+f.setting("filter.lfs.smudge") != "" {
		// The one filter that runs, by Paddock's own command. It downloads nothing, since a .lfsconfig could say from where.
		extra = append(extra, setting{"filter.lfs.process", "git-lfs filter-process"},
			setting{"lfs.url", "file:///nonexistent"}, setting{"lfs.skipdownloaderrors", "true"})
	}
	variables := append(f.variables(checkoutSetting, extra...),
		"GIT_DIR="+f.scratch.dir, "GIT_WORK_TREE="+f.folder, "GIT_INDEX_FILE="+f.index, "GIT_LITERAL_PATHSPECS=1")
	var output strings.Builder
	err := runGit(ctx, f.folder, variables, input, &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// own runs a command on the refs of the repository itself. It reads that repository's settings, and runs no hook.
func (o *Original) own(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	variables := []string{"GIT_DIR=" + o.Own}
	if name, email := o.setting("user.name"), o.setting("user.email"); name != "" && email != "" {
		variables = append(variables, "GIT_COMMITTER_NAME="+name, "GIT_COMMITTER_EMAIL="+email) // for the reflog
	}
	err := runGit(ctx, o.scratch.dir, variables, nil, &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// Commit returns the commit that a branch, a tag or any other revision names, or nothing.
func (o *Original) Commit(ctx context.Context, revision string) string {
	id, _ := o.own(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}") // it fails for an unknown one
	if !IsID(id) {
		return ""
	}
	return id
}

// Branch returns the commit of a branch, or nothing.
func (o *Original) Branch(ctx context.Context, name string) string {
	id, _ := o.own(ctx, "show-ref", "--verify", "--hash", heads+name) // it fails for an unknown one
	return id
}

// BranchOf returns the branch that a revision names, or nothing. A remote's branch stands for the local one of its name.
func (o *Original) BranchOf(ctx context.Context, revision string) string {
	ref, _ := o.own(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", revision) // as in Commit
	if rest, remote := strings.CutPrefix(ref, "refs/remotes/"); remote {
		_, name, _ := strings.Cut(rest, "/")
		ref = heads + name
	}
	if name, found := strings.CutPrefix(ref, heads); found && o.Branch(ctx, name) != "" {
		return name
	}
	return ""
}

// Branches lists the first thousand, by the time of their commits.
func (o *Original) Branches(ctx context.Context) ([]string, error) {
	listed, err := o.own(ctx, "for-each-ref", "--count=1000", "--sort=-committerdate", "--format=%(refname:strip=2)", heads)
	return append([]string{}, strings.Fields(listed)...), err
}

// Tree returns the tree of a commit.
func (o *Original) Tree(ctx context.Context, commit string) (string, error) {
	return o.git(ctx, nil, "rev-parse", "--verify", commit+"^{tree}")
}

// Contains reports whether a commit leads to another, or is it.
func (o *Original) Contains(ctx context.Context, commit, ancestor string) bool {
	if commit == "" || ancestor == "" {
		return false
	}
	_, err := o.git(ctx, nil, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// Fork is the newest commit that the tip has of a start and, if there is one, of a later commit.
func (o *Original) Fork(ctx context.Context, tip, start, later string) string {
	fork, _ := o.git(ctx, nil, "merge-base", tip, cmp.Or(later, start), start) // unrelated histories have none
	return cmp.Or(fork, start)
}

// Count is how many commits lead to the tip and to none of those known. It needs no settings.
func (o *Original) Count(ctx context.Context, tip string, known ...string) (int, error) {
	known = slices.DeleteFunc(slices.Clone(known), func(id string) bool { return !IsID(id) })
	counted, err := o.git(ctx, revisions([]string{tip}, known), "rev-list", "--count", "--ignore-missing", "--stdin")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(counted)
}

// Subjects lists those of the commits that lead to the tip and to none of those known, newest first.
func (o *Original) Subjects(ctx context.Context, tip string, known ...string) ([]string, error) {
	listed, err := o.log(ctx, tip, known, "--format=%s")
	return records(listed), err
}

func (o *Original) log(ctx context.Context, tip string, known []string, options ...string) (string, error) {
	known, err := o.scratch.commits(ctx, slices.DeleteFunc(slices.Clone(known), func(id string) bool { return !IsID(id) }))
	if err != nil {
		return "", err
	}
	return o.git(ctx, revisions([]string{tip}, known), append([]string{"log", "-z", "--stdin"}, options...)...)
}

// Touched returns, for each path that those commits change, the id of its content at the tip. That is empty for a deleted one.
func (o *Original) Touched(ctx context.Context, tip string, known ...string) (map[string]string, error) {
	listed, err := o.log(ctx, tip, known, "--format=", "--name-only", "--no-renames", "--diff-merges=first-parent")
	if err != nil {
		return nil, err
	}
	touched := map[string]string{}
	for _, path := range records(listed) {
		touched[path] = ""
	}
	listed, err = o.git(ctx, nil, "ls-tree", "-r", "-z", tip)
	for _, record := range records(listed) {
		facts, path, _ := strings.Cut(record, "\t")
		if _, found := touched[path]; found {
			touched[path] = facts[strings.LastIndexByte(facts, ' ')+1:]
		}
	}
	return touched, err
}

// Edit is what lies at a path before and after: a mode and an id, or nothing.
type Edit struct{ Old, New string }

// Edits compares two commits or trees.
func (o *Original) Edits(ctx context.Context, before, after string) (map[string]Edit, error) {
	listed, err := o.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", before, after)
	return readEdits(listed), err
}

// ReadEdit takes the first four fields of a line in git's raw list.
func ReadEdit(facts []string) Edit {
	side := func(mode, id string) string {
		if strings.Trim(mode, ":0") == "" {
			return ""
		}
		return strings.TrimPrefix(mode, ":") + " " + id
	}
	return Edit{side(facts[0], facts[2]), side(facts[1], facts[3])}
}

func readEdits(listed string) map[string]Edit {
	edits := map[string]Edit{}
	for fields := records(listed); len(fields) >= 2; fields = fields[2:] {
		if facts := strings.Fields(fields[0]); len(facts) >= 4 {
			edits[fields[1]] = ReadEdit(facts)
		}
	}
	return edits
}

func pathList(paths []string) io.Reader {
	var list strings.Builder
	for _, path := range paths {
		list.WriteString(path + "\x00")
	}
	return strings.NewReader(list.String())
}
