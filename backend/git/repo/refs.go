package repo

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

const (
	maxPackedRefs = 256 << 20
	maxLooseRefs  = 100_000
	maxRefName    = 1024
	// A summary spells out this many names of a kind, each up to this length.
	namesShown, nameShown = 3, 60
)

var objectID = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Files is a .git in one state, such as a checkpoint's. Names are relative to it, with slashes.
type Files interface {
	// Read returns nothing for what is missing, no plain file, or over the limit.
	Read(name string, limit int64) []byte
	// Names lists a folder, and nothing for anything else.
	Names(folder string) []string
	Has(name string) bool
}

// Refs is where a repository's branches, tags and stashes point.
type Refs struct {
	// Head is a branch's name, or a commit's id.
	Head           string
	Branches, Tags map[string]string
	Stashes        []string
	// tables names those of a reftable, of which only the newest stash is read, and no HEAD that is on a branch.
	tables string
}

// ReadRefs reads loose refs, packed ones, a reftable, and the stash's reflog.
func ReadRefs(git Files) Refs {
	refs := Refs{Branches: map[string]string{}, Tags: map[string]string{}, tables: string(git.Read("reftable/tables.list", 1<<20))}
	refs.Head = strings.TrimPrefix(strings.TrimSpace(string(git.Read("HEAD", maxPointer))), "ref: refs/heads/")
	var stash string
	set := func(name, id string) {
		if !objectID.MatchString(id) {
			return
		}
		if branch, found := strings.CutPrefix(name, "refs/heads/"); found {
			refs.Branches[branch] = id
		} else if tag, found := strings.CutPrefix(name, "refs/tags/"); found {
			refs.Tags[tag] = id
		} else if name == "refs/stash" {
			stash = id
		} else if name == "HEAD" {
			refs.Head = id
		}
	}
	inTables := map[string]string{}
	// Of a damaged one, what can be read counts.
	_ = ReadReftables(func(name string) ([]byte, error) { return git.Read(name, maxPackedRefs), nil }, inTables)
	for name, id := range inTables {
		set(name, id)
	}
	for line := range strings.Lines(string(git.Read("packed-refs", maxPackedRefs))) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		set(name, id)
	}
	for queue, at := []string{"refs/stash", "refs/heads", "refs/tags"}, 0; at < min(len(queue), maxLooseRefs); at++ {
		if name := queue[at]; len(name) <= maxRefName && !strings.HasSuffix(name, ".lock") {
			set(name, strings.TrimSpace(string(git.Read(name, maxPointer))))
			for _, inner := range git.Names(name) {
				queue = append(queue, name+"/"+inner)
			}
		}
	}
	if stash == "" {
		return refs
	}
	for line := range strings.Lines(string(git.Read("logs/refs/stash", maxPackedRefs))) {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && objectID.MatchString(fields[1]) && fields[1] != stash {
			refs.Stashes = append(refs.Stashes, fields[1])
		}
	}
	refs.Stashes = append(refs.Stashes, stash)
	return refs
}

// tips are the commits that the branches, and a HEAD that is on none, point to.
func (r Refs) tips() []string {
	tips := slices.Collect(maps.Values(r.Branches))
	if objectID.MatchString(r.Head) {
		tips = append(tips, r.Head)
	}
	return tips
}

// Summary says what has happened to the refs, such as "branch main moved; 1 stash dropped". It is empty if nothing has.
// The names in it are as an agent may have written them.
func Summary(before, after Refs) string {
	parts := slices.Concat(compare("branch", "branches", before.Branches, after.Branches), compare("tag", "tags", before.Tags, after.Tags))
	parts = slices.Concat(parts, stashes(before.Stashes, after.Stashes, "dropped"), stashes(after.Stashes, before.Stashes, "added"))
	switch {
	case len(parts) == 0 && before.tables != after.tables:
		return "HEAD or an older stash may have changed"
	case before.Head == after.Head || after.Head == ".invalid" || before.Head == "" || after.Head == "":
	case objectID.MatchString(after.Head):
		parts = append(parts, fmt.Sprintf("now at commit %.8s, on no branch", after.Head))
	default:
		parts = append(parts, "now on branch "+shorten(after.Head))
	}
	return strings.Join(parts, "; ")
}

func compare(one, many string, before, after map[string]string) (parts []string) {
	names := map[string][]string{}
	for name, id := range before {
		if now, found := after[name]; !found {
			names["deleted"] = append(names["deleted"], name)
		} else if now != id {
			names["moved"] = append(names["moved"], name)
		}
	}
	for name := range after {
		if before[name] == "" {
			names["created"] = append(names["created"], name)
		}
	}
	for _, verb := range []string{"deleted", "moved", "created"} {
		all := slices.Sorted(slices.Values(names[verb]))
		var shown []string
		for _, name := range all[:min(len(all), namesShown)] {
			shown = append(shown, shorten(name))
		}
		switch list := strings.Join(shown, ", "); {
		case len(all) == 1:
			parts = append(parts, fmt.Sprint(one, " ", list, " ", verb))
		case len(all) > namesShown:
			parts = append(parts, fmt.Sprintf("%s %s and %d more %s", many, list, len(all)-namesShown, verb))
		case len(all) > 1:
			parts = append(parts, fmt.Sprint(many, " ", list, " ", verb))
		}
	}
	return parts
}

// stashes words how many of some are not among the others.
func stashes(some, others []string, verb string) []string {
	only := map[string]bool{}
	for _, id := range some {
		only[id] = true
	}
	for _, id := range others {
		delete(only, id)
	}
	switch len(only) {
	case 0:
		return nil
	case 1:
		return []string{"1 stash " + verb}
	}
	return []string{fmt.Sprint(len(only), " stashes ", verb)}
}

func shorten(name string) string {
	if short := fmt.Sprintf("%.*s", nameShown, name); short != name {
		return short + "…"
	}
	return name
}
