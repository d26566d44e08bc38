package cleanup

import (
	"slices"
	"strings"

	"paddock/backend/api"
)

// obstacle says what keeps an item while all but those that are gone stay.
func (it *item) obstacle(gone map[*item]bool) string {
	var names []string
	for _, user := range it.users {
		name := user.Name
		if user.Kind == api.StoredImage {
			name = "the image " + name
		}
		if !gone[user] && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if it.Kept != "" || names == nil {
		return it.Kept
	}
	slices.Sort(names)
	return "In use by " + strings.Join(names, ", ") + "."
}

func (it *item) keptFor(reason string) api.Stored {
	stored := it.Stored
	stored.Kept = reason
	return stored
}

// sweep goes through the items, users before what they use, and calls take for each that
// may go. A failure keeps that item, and all that it uses.
func sweep(s *survey, request api.Clean, take func(*item) error) api.Cleaned {
	cleaned := api.Cleaned{DryRun: request.DryRun, Removed: []api.Stored{}, Kept: []api.Stored{}, Problems: s.problems}
	gone, seen := map[*item]bool{}, map[*item]bool{}
	var visit func(*item)
	visit = func(it *item) {
		if seen[it] || it.Kind == api.StoredEngine {
			return
		}
		seen[it] = true
		for _, user := range it.users {
			visit(user)
		}
		reason := it.obstacle(gone)
		if reason == "" {
			reason = exemption(it, request)
		}
		if reason == "" {
			if err := take(it); err != nil {
				problem := *api.AsError(err)
				reason, cleaned.Problems = problem.Message, append(cleaned.Problems, problem)
			}
		}
		if gone[it] = reason == ""; gone[it] {
			cleaned.Removed, cleaned.Size = append(cleaned.Removed, it.Stored), cleaned.Size+it.Size
		} else {
			cleaned.Kept = append(cleaned.Kept, it.keptFor(reason))
		}
	}
	for _, it := range s.items {
		visit(it)
	}
	return cleaned
}

// exemption says why a request does not reach an item.
func exemption(it *item, request api.Clean) string {
	switch {
	case it.Kind == api.StoredWorkspace:
		return "A workspace is your work, and goes only when you remove it by itself."
	case it.Kind == api.StoredCheckpoints && !request.Checkpoints:
		return "Checkpoints are your history, and go only when you ask for that."
	case it.wanted != "" && !request.All:
		return it.wanted
	}
	return ""
}
