package repo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"
)

const (
	maxPackIndex = 512 << 20
	maxCommit    = 1 << 20
	maxWalked    = 10_000
	// A pack's index starts with this, and then 256 counts of which the last is that of its objects.
	packIndexStart = "\xfftOc\x00\x00\x00\x02"
	packIndexIDs   = len(packIndexStart) + 256*4
)

// Unrelated reports whether a repository had commits on its branches, and no branch now leads to any of them.
// It reads only loose commits, as new ones are: a packed commit counts as an old one.
func Unrelated(before, after Files) bool {
	old := ReadRefs(before).tips()
	if len(old) == 0 {
		return false
	}
	seen := map[string]bool{}
	for queue := ReadRefs(after).tips(); len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		if seen[id] = true; len(seen) > maxWalked || slices.Contains(old, id) || before.Has(loose(id)) {
			return false
		}
		parents, isCommit := parentsOf(after.Read(loose(id), maxCommit))
		if !isCommit {
			return false
		}
		queue = append(queue, parents...)
	}
	return true
}

func loose(id string) string { return "objects/" + id[:2] + "/" + id[2:] }

func parentsOf(object []byte) (parents []string, isCommit bool) {
	inflated, err := zlib.NewReader(bytes.NewReader(object))
	if err != nil {
		return nil, false
	}
	text, err := io.ReadAll(io.LimitReader(inflated, maxCommit))
	header, _, _ := strings.Cut(string(text), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if id, found := strings.CutPrefix(line, "parent "); found && objectID.MatchString(id) {
			parents = append(parents, id)
		}
	}
	return parents, err == nil && strings.HasPrefix(header, "commit ")
}

// Pruned reports whether what a branch, a tag or a stash pointed to was stored before, and is no more.
func Pruned(before, after Files) bool {
	refs, old, now := ReadRefs(before), objectsIn(before), objectsIn(after)
	named := slices.AppendSeq(append(refs.tips(), refs.Stashes...), maps.Values(refs.Tags))
	return slices.ContainsFunc(named, func(id string) bool { return !now.has(id) && old.has(id) })
}

// objects are those that a repository stores itself.
type objects struct {
	git    Files
	idSize int
	packed [][]byte // for each pack its ids, sorted, back to back
	// unknown says that a pack's index could not be read, so it may hold anything.
	unknown bool
}

func objectsIn(git Files) objects {
	o := objects{git: git, idSize: 20}
	for _, name := range git.Names("objects/pack") {
		stem, isIndex := strings.CutSuffix("objects/pack/"+name, ".idx")
		if !isIndex || !git.Has(stem+".pack") {
			continue
		}
		// A pack is named by a hash of the repository's kind.
		if len(stem)-strings.LastIndexByte(stem, '-')-1 == 64 {
			o.idSize = 32
		}
		index := git.Read(stem+".idx", maxPackIndex)
		if len(index) < packIndexIDs || !bytes.HasPrefix(index, []byte(packIndexStart)) {
			o.unknown = true
			continue
		}
		size := int64(binary.BigEndian.Uint32(index[packIndexIDs-4:])) * int64(o.idSize)
		o.packed = append(o.packed, index[packIndexIDs:min(int64(packIndexIDs)+size, int64(len(index)))])
	}
	return o
}

func (o objects) has(id string) bool {
	raw, _ := hex.DecodeString(id) // objectID has matched it
	return o.unknown || o.git.Has(loose(id)) || slices.ContainsFunc(o.packed, func(ids []byte) bool {
		_, found := sort.Find(len(ids)/o.idSize, func(i int) int { return bytes.Compare(raw, ids[i*o.idSize:][:o.idSize]) })
		return found
	})
}
