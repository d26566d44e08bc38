package copies

import (
	"fmt"
	"iter"
	"path"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/spelling"
)

// item is a pending change, from the base to the copy, with what apply would do about it.
type item struct {
	checkpoint.Change
	// target is where it is written: its own path, or one beside it in a conflict.
	target   string
	conflict bool
	refusal  string
	// merged is what is written in place of the agent's version, if it is a file: that with the person's edits.
	merged checkpoint.Entry
}

const refusedGit = "Apply never writes to a .git, or to a name that can stand for it. Rename it inside the sandbox."

var unheld = map[api.Omission]string{
	api.OmitLarge:      "The Paddock on the server is too old to send a file over 100 MB. Upgrade it there.",
	api.OmitHidden:     "It is hidden, so it never comes back. Rename it inside the sandbox.",
	api.OmitIgnored:    "It has become a dependency or build folder that git ignores.",
	api.OmitUnreadable: "Its permissions keep Paddock from reading it. Change them inside the sandbox.",
	api.OmitSpecial:    "It has become a socket, a pipe or a device.",
}

// steps yields the folders above a path, from the top, and then the path.
func steps(at string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(at) {
			if at[i] == '/' && !yield(at[:i]) {
				return
			}
		}
		yield(at)
	}
}

func (r *review) classify(c checkpoint.Change) item {
	result := item{Change: c, target: c.Path, refusal: r.objection(c)}
	if result.refusal != "" {
		return result
	}
	if c.New.Kind == checkpoint.None {
		result.conflict = !r.untouched(c)
		return result
	}
	for above := range steps(c.Path) {
		there := r.inOriginal(above)
		if above == c.Path || there.Kind == checkpoint.Dir || there.Kind == checkpoint.None {
			continue
		}
		if there.Omitted() {
			result.refusal = fmt.Sprintf("No checkpoint holds %q on this computer, so nothing is written there.", checkpoint.Spell(above))
			return result
		}
		// The person has a file or a symlink where the agent has a folder.
		if !r.state.sameThere(there, r.inBase(above)) {
			result.conflict, result.target = true, beside(above, ".agent")+c.Path[len(above):]
		}
		break
	}
	if !result.conflict && r.untouched(c) {
		return result
	}
	if merged, clean := r.merge(c); clean {
		result.merged = merged
	} else {
		result.conflict, result.target = true, r.freePath(result.target, c.New, result.conflict)
	}
	return result
}

// untouched reports whether the computer still has the base's version of a path, or has merged the agent's last commit of it.
func (r *review) untouched(c checkpoint.Change) bool {
	there := r.inOriginal(c.Path)
	if there.Kind == checkpoint.None && (c.Old.Kind == checkpoint.Dir) != (c.New.Kind == checkpoint.Dir) {
		return true // as an apply leaves it that is killed between the two halves of a swap
	}
	if there.Kind != checkpoint.Dir || c.Old.Kind != checkpoint.Dir {
		return r.state.sameThere(there, c.Old) || r.isCommitted(r.original, c.Path, there)
	}
	inside, err := checkpoint.Compare(r.work, c.Old.Hash, r.original, there.Hash)
	r.fail(err)
	return !slices.ContainsFunc(inside, func(inner checkpoint.Change) bool {
		return checkpoint.IsGit(inner.Path) || inner.New.Kind != checkpoint.None && !r.state.sameThere(inner.New, inner.Old)
	})
}

// freePath finds a path for the agent's version that replaces nothing. It is the same each time, so a second apply adds no second file.
func (r *review) freePath(at string, version checkpoint.Entry, tryItself bool) string {
	suffix := ".agent"
	if version.Kind != checkpoint.Dir {
		suffix += "-" + version.Hash.String()[:6]
	}
	candidate := beside(at, suffix)
	if tryItself {
		candidate = at
	}
	for number := 2; ; number++ {
		there := r.inOriginal(candidate)
		// Below a folder that was left out every name reads as taken, and Restore will refuse.
		if r.state.sameThere(there, version) || there.Kind == checkpoint.None && r.inCopy(candidate).Kind == checkpoint.None ||
			r.inOriginal(path.Dir(candidate)).Omitted() || number > 1000 {
			return candidate
		}
		if tryItself {
			candidate, tryItself, number = beside(at, suffix), false, 1
		} else {
			candidate = beside(at, fmt.Sprint(suffix, "-", number))
		}
	}
}

// neverApplied says why a change never comes back, whatever the computer's folder holds, or is empty.
func (r *review) neverApplied(c checkpoint.Change) string {
	for at := range steps(c.Path) {
		if isGit(path.Base(at)) {
			return refusedGit
		}
	}
	if r.Hidden != nil && r.Hidden(c.Path) { // a server need not have marked it
		return unheld[api.OmitHidden]
	}
	if r.isStandIn(c) {
		return refusedStandIn
	}
	return unheld[c.New.Kind.Omission()]
}

// objection says why a change does not come back, or is empty.
func (r *review) objection(c checkpoint.Change) string {
	switch why := r.neverApplied(c); {
	case why != "":
		return why
	case r.away != nil:
		return api.AsError(r.away).Message
	case c.New.Kind == checkpoint.None:
		return ""
	case c.Old.Kind == checkpoint.None && spelling.Fold(path.Base(c.Path)) == "head" && r.work.IsRepository(r.inCopy(path.Dir(c.Path))):
		return "It would make its folder a git repository, whose settings can run programs. Rename it inside the sandbox."
	}
	for at := range steps(c.Path) {
		if r.inOriginal(at).Kind != checkpoint.None {
			continue
		}
		if why := illegal(r.manager.OS, path.Base(at)); why != "" {
			return fmt.Sprintf("This computer does not allow the name %q: it %s. Rename it inside the sandbox.",
				checkpoint.Spell(path.Base(at)), why)
		}
		if clashingName := r.clashingName(at); clashingName != "" {
			return fmt.Sprintf("On this computer %q and %q are the same name. Rename one.", path.Base(at), clashingName)
		}
	}
	return ""
}

func (r *review) ignoresCase() bool {
	if r.caseIgnored == nil {
		r.caseIgnored = new(spelling.IgnoresCase(r.manager.OS, r.Folder))
	}
	return *r.caseIgnored
}

// clashingName returns another name in a path's folder that the computer would take for the same. One that the agent has renamed is none.
func (r *review) clashingName(at string) string {
	folder, name, ignoresCase := path.Dir(at), path.Base(at), r.ignoresCase()
	if r.rivals[folder] == nil {
		names, err := r.work.Names(r.inCopy(folder))
		r.fail(err)
		there, err := r.original.Names(r.inOriginal(folder))
		r.fail(err)
		names = append(names, slices.DeleteFunc(there, func(name string) bool {
			return r.inBase(path.Join(folder, name)).Kind != checkpoint.None
		})...)
		byKey := map[string][]string{}
		for _, name := range names {
			key := sameNameKey(r.manager.OS, ignoresCase, name)
			byKey[key] = append(byKey[key], name)
		}
		r.rivals[folder] = byKey
	}
	for _, other := range r.rivals[folder][sameNameKey(r.manager.OS, ignoresCase, name)] {
		if other != name {
			return other
		}
	}
	return ""
}
