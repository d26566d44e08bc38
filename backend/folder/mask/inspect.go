package mask

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
)

const inspectTime = 2 * time.Second

// Inspect says what sharing a folder would bring with it. In a huge one it reports what it has seen in time.
func Inspect(ctx context.Context, folder string, private []string) api.FolderFacts {
	facts := api.FolderFacts{Path: folder, Private: []string{}, Secrets: []string{}}
	folders, err := share.Resolve([]api.Folder{{Path: folder, Mode: api.ReadOnly}}, private) // what no mode can share
	if err != nil {
		facts.Refusal = api.AsError(err)
		return facts
	}
	facts.Path, folders[0].Mode = folders[0].Path, api.Live
	if main := repo.MainGit(facts.Path); main != "" && share.Innermost(folders, main) < 0 {
		facts.MainGit = main
	}
	facts.KeyFiles, facts.IgnoresCase = Exposed(ctx, folders), share.IgnoresCase(facts.Path)
	for _, path := range facts.KeyFiles {
		if name := filepath.Base(path); !strings.ContainsAny(name, `*?[]{}\`) && formatOf(name) != toolConfig {
			facts.Secrets = append(facts.Secrets, name)
		}
	}
	slices.Sort(facts.Secrets)
	facts.Secrets = slices.Compact(facts.Secrets)
	soon, cancel := context.WithTimeout(ctx, inspectTime)
	defer cancel()
	found, _ := share.FindPrivate(soon, folders, nil) // creating the sandbox tells of too many
	facts.Private = append(facts.Private, found...)
	return facts
}
