package repo

import (
	"context"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// OwnSettings returns all settings that hold in a checkout, in order, for git on this computer.
// It leaves out those that are included from a file of the checkout, which may be an agent's work.
func OwnSettings(ctx context.Context, top string) (settings []api.GitSetting, err error) {
	all, err := list(ctx, top)
	for _, entry := range all {
		if inside, _ := subpath.Cut(top, realPath(top, entry.origin)); inside == "" || strings.HasPrefix(inside, ".git/config") {
			settings = append(settings, api.GitSetting{Key: entry.key, Value: entry.value})
		}
	}
	return settings, err
}
