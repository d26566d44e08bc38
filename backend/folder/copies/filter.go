package copies

import (
	"fmt"
	"path"
	"slices"

	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/share"
)

// Filter is what scans of the copy leave out.
func (s Subject) Filter() *checkpoint.Filter {
	return &checkpoint.Filter{
		Key: fmt.Sprint("copy ", s.ShareDeps, s.HiddenKey), Hidden: s.Hidden,
		Private: func(at string) bool { return !s.ShareDeps && share.IsDependencies(path.Base(at)) },
	}
}

// OriginalFilter is what scans of the computer's folder leave out: also its files with keys, which no apply can then replace.
func (c Copy) OriginalFilter() *checkpoint.Filter {
	s, _, _ := c.load() // without it, files are still checked one by one
	return c.originalFilter(s.KeyFiles)
}

// originalFilter takes the sorted paths that were found to hold keys earlier, since it cannot tell what a symlink leads to.
func (c Copy) originalFilter(keyFiles []string) *checkpoint.Filter {
	filter := c.Filter()
	filter.Key = fmt.Sprintf("%s home %q %q", filter.Key, c.Show, keyFiles)
	filter.Hidden = func(at string) bool {
		_, listed := slices.BinarySearch(keyFiles, at)
		return c.Hidden != nil && c.Hidden(at) || c.Keys().keyFile(at, listed) != nil
	}
	return filter
}
