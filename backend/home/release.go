package home

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// Release tells one build of Paddock from another.
type Release struct {
	Version string `json:"version"`
	// Committed is when its source last changed, and Written when its program file did.
	Committed time.Time `json:"committed,omitzero"`
	Written   time.Time `json:"written,omitzero"`
}

// ThisRelease describes the running program. committed is in Unix seconds, or empty.
func ThisRelease(version, committed string) Release {
	release := Release{Version: version}
	if seconds, err := strconv.ParseInt(committed, 10, 64); err == nil {
		release.Committed = time.Unix(seconds, 0).UTC()
	}
	if program, err := os.Executable(); err == nil {
		if info, err := os.Stat(program); err == nil {
			release.Written = info.ModTime().UTC()
		}
	}
	return release
}

// Supersedes reports whether r is a later version than other: by their numbers, or else by their dates.
func (r Release) Supersedes(other Release) bool {
	if r.Version == other.Version {
		return false
	}
	byNumber, byCommit := 0, 0
	if ours, theirs := numbers(r.Version), numbers(other.Version); ours != nil && theirs != nil {
		byNumber = slices.Compare(ours, theirs)
	}
	if !r.Committed.IsZero() && !other.Committed.IsZero() {
		byCommit = r.Committed.Compare(other.Committed)
	}
	return cmp.Or(byNumber, byCommit, r.Written.Compare(other.Written)) > 0
}

// numbers are those that begin a version such as v1.2.3-rc1.
func numbers(version string) (found []int) {
	if parts := regexp.MustCompile(`^v?(\d+)\.(\d+)\.(\d+)`).FindStringSubmatch(version); parts != nil {
		for _, part := range parts[1:] {
			number, _ := strconv.Atoi(part) // digits alone; too many give the largest
			found = append(found, number)
		}
	}
	return found
}

// Incumbent is what a service says of itself while it runs.
type Incumbent struct {
	Release
	// Args started it, and start a later version in its place.
	Args []string `json:"args"`
}

func (h Home) incumbentFile() string { return filepath.Join(h.Runtime, "service.json") }

// Announce records this process as the installation's service. The caller holds the service's lock, and does not listen yet.
func (h Home) Announce(release Release, args []string) (withdraw func(), err error) {
	encoded, err := json.Marshal(Incumbent{Release: release, Args: args})
	if err == nil {
		err = os.WriteFile(h.incumbentFile(), encoded, 0o600)
	}
	return func() { _ = os.Remove(h.incumbentFile()) }, err
}

// Incumbent describes the service that answers. It is the zero value, which every
// release supersedes, for one that is too old to announce itself.
func (h Home) Incumbent() (found Incumbent) {
	if encoded, err := os.ReadFile(h.incumbentFile()); err == nil {
		_ = json.Unmarshal(encoded, &found)
	}
	return found
}
