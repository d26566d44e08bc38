package copies

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
)

// settingsToSend are the person's git settings for the folder, of which its server knows nothing.
func (c Remote) settingsToSend(ctx context.Context) *api.GitSettings {
	return new(repo.ReadSettings(ctx, c.Folder, share.Distrusted))
}

// GitSettings returns those that arrived with a copy on its server.
func (c Copy) GitSettings() (settings api.GitSettings, found bool) {
	s, _, err := c.load()
	if err != nil || s.Git == nil {
		return settings, false
	}
	return *s.Git, true
}
