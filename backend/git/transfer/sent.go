package transfer

import (
	"bytes"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/git/repo"
)

var (
	recordName = regexp.MustCompile(`^(refs/.*|packed-refs|logs/refs/stash|reftable/.*|(worktrees/[^/]+/)?` +
		`(HEAD|MERGE_HEAD|MERGE_AUTOSTASH|rebase-(merge|apply)/(orig-head|autostash)|index|sharedindex\..*))$`)
	leadingIDs = regexp.MustCompile(`(?m)^([0-9a-f]{40}(?:[0-9a-f]{24})?)(?: ([0-9a-f]{40}(?:[0-9a-f]{24})?) )?`)
	// What `git add --intent-to-add` stages, in both hash formats.
	emptyFiles = []string{"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"}
)

// IsRecord reports whether ReadSent needs that file of a git folder.
func IsRecord(name string) bool { return recordName.MatchString(name) }

// Sent is what a repository held when the copy was made. None of that is the agent's work.
type Sent struct {
	Refs map[string]string
	// IDs are those of its refs, stashes and checkouts.
	IDs     []string
	indexes [][]byte
}

// ReadSent takes the files of a git folder by name.
func ReadSent(files map[string][]byte) Sent {
	sent := Sent{Refs: map[string]string{}}
	// What cannot be read counts as new.
	_ = repo.ReadReftables(func(name string) ([]byte, error) { return files[name], nil }, sent.Refs)
	for name, content := range files {
		switch id := strings.TrimSpace(string(content[:min(len(content), maxRefFile)])); {
		case strings.HasPrefix(name, "refs/") && IsID(id):
			sent.Refs[name] = id
		case bytes.HasPrefix(content, []byte("DIRC")):
			sent.indexes = append(sent.indexes, content)
		case name != "packed-refs":
			for _, match := range leadingIDs.FindAllSubmatch(content, -1) {
				sent.IDs = append(sent.IDs, string(match[1]), string(match[2]))
			}
		}
	}
	readPacked(files["packed-refs"], sent.Refs)
	sent.IDs = slices.DeleteFunc(slices.AppendSeq(sent.IDs, maps.Values(sent.Refs)), func(id string) bool { return id == "" })
	return sent
}

// HadStaged reports whether all that content was in an index already.
func (s Sent) HadStaged(ids []string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool {
		raw, _ := hex.DecodeString(id) // List has checked it
		return !slices.Contains(emptyFiles, id) && !slices.ContainsFunc(s.indexes, func(index []byte) bool { return bytes.Contains(index, raw) })
	})
}
