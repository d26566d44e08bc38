package task

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/git/transfer"
)

// A review comes from git inside the sandbox, which the agent controls. So a file is shown only with the content that its listed
// ids name, and the computer's own git checks the list before anything lands.

// digest names a list of edits.
func digest(edits map[string]transfer.Edit) string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		fmt.Fprintf(sum, "%q %q %q\n", path, edits[path].Old, edits[path].New)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// hashOf is a listed file's Hash.
func hashOf(oldID, newID, newMode string) string {
	return fmt.Sprintf("%.64s-%.64s-%.6s", oldID, newID, newMode)
}

// checkListed refuses a commit that differs from the base in other ways than those that were reviewed.
func (p project) checkListed(ctx context.Context, tip, reviewed string) error {
	_, listed, _ := strings.Cut(reviewed, "-")
	edits, err := p.Edits(ctx, p.Fork(ctx, tip, p.Copy.Task.Start, p.record.Sent), tip)
	if err == nil && digest(edits) != listed {
		return api.Errorf(api.CodeConflict, "The commits of %s differ from the list that its own git gave, so nothing has landed.",
			p.Copy.Sandbox).Then("Read its files from outside with `paddock diff %s`, and then land it with --yes.", p.Copy.Sandbox)
	}
	return err
}
