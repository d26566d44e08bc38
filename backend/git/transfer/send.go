package transfer

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A call to a server carries its input whole.
const partSize = 16 << 20

// Commits are those of one of the person's branches, on their way into a copy.
type Commits struct {
	Branch, Tip string
	// Known are commits that the copy has.
	Known []string
	// Hidden names the paths whose content stays out. It may be nil.
	Hidden func(path string) bool
	// WithFiles says that the copy gets their files as edits, so its branch may move on even while it is checked out.
	WithFiles bool
}

// Send adds them to the copy's repository, under SentRefs. The branch of that name moves on too, unless the agent has committed to it.
func (o *Original) Send(ctx context.Context, run Run, c Commits) (bytes int64, err error) {
	s, tips := o.scratch, []string{c.Tip}
	var secret map[string]bool
	known, err := s.commits(ctx, c.Known)
	if err == nil && c.Hidden != nil {
		if err = copyIndex(o.Own, s.dir); err == nil {
			secret, err = s.hiddenContent(ctx, tips, c.Hidden)
		}
	}
	if err == nil {
		err = s.pack(ctx, filepath.Join(s.dir, "outgoing"), revisions(tips, known), secret, false)
	}
	if err != nil {
		return 0, err
	}
	packs, _ := filepath.Glob(filepath.Join(globEscaper.Replace(s.dir), "outgoing-*.pack")) // the pattern is sound
	if len(packs) != 1 {
		return 0, errors.New("git made no pack")
	}
	pack, err := os.Open(packs[0])
	if err != nil {
		return 0, err
	}
	defer pack.Close()
	info, err := pack.Stat()
	for ; err == nil && bytes < info.Size(); bytes = min(bytes+partSize, info.Size()) {
		err = run.Script(ctx, sendScript, io.NewSectionReader(pack, bytes, partSize), io.Discard, "part", strconv.FormatInt(bytes, 10))
	}
	if err != nil {
		return 0, err
	}
	var hidden []string
	if len(secret) > 0 {
		listed, err := o.git(ctx, nil, "ls-tree", "-r", "-z", "--name-only", c.Tip)
		if err != nil {
			return 0, err
		}
		hidden = slices.DeleteFunc(records(listed), func(path string) bool { return !c.Hidden(path) })
	}
	return bytes, run.Script(ctx, sendScript, pathList(hidden), io.Discard,
		"take", c.Branch, c.Tip, SentRefs+c.Branch, strconv.FormatBool(len(secret) > 0), strconv.FormatBool(c.WithFiles))
}
