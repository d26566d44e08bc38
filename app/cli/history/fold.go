package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/backend/api"
)

// So many of the git-ignored files that can run code stay in view: those nearest the top, where .envrc and an editor's settings lie.
const riskyInView = 10

func ignoredFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("ignored", false, "also list the changes that git ignores")
}

// namesPaths reports whether the person has asked for certain paths, which are then never folded away.
func namesPaths(paths []api.FileRef) bool {
	return slices.ContainsFunc(paths, func(file api.FileRef) bool { return file.Path != "." })
}

// foldIgnored takes what git ignores out of a list, and returns a sentence on it, or "".
func foldIgnored[T any](items []T, unfold bool, changeOf func(T) api.Change) (shown []T, sentence string) {
	if unfold {
		return items, ""
	}
	var risky []int
	for i, item := range items {
		if change := changeOf(item); change.Ignored && change.Risky {
			risky = append(risky, i)
		}
	}
	depth := func(i int) int { return strings.Count(changeOf(items[i]).Path, "/") }
	slices.SortStableFunc(risky, func(a, b int) int { return depth(a) - depth(b) })
	inView, deleted := risky[:min(len(risky), riskyInView)], 0
	for i, item := range items {
		if change := changeOf(item); !change.Ignored || slices.Contains(inView, i) {
			shown = append(shown, item)
		} else if change.Change == api.Deleted {
			deleted++
		}
	}
	if len(shown) == len(items) {
		return items, ""
	}
	sentence = output.Counted(len(items)-len(shown), "change") + " that git ignores"
	if deleted > 0 {
		sentence += ", with " + output.Counted(deleted, "deletion")
	}
	if more := len(risky) - len(inView); more > 0 {
		sentence += fmt.Sprintf(", of which %d can run code", more)
	}
	return shown, "Not listed: " + sentence + ". Add --ignored to see all."
}

// foldable keeps in view a pending change that needs the person's eye.
func foldable(change api.PendingChange) api.Change {
	change.Ignored = change.Ignored && !change.Conflict && change.Refusal == "" && !change.Unprotected
	return change.Change
}
