package share

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/git/repo"
)

const (
	inspectTime = 2 * time.Second
	maxOffers   = 12
)

// Inspect says what sharing a folder would bring with it. In a huge one it reports what it has seen in time.
func Inspect(ctx context.Context, path string, private []string) api.FolderFacts {
	facts := api.FolderFacts{Path: path, Private: []string{}, Secrets: []string{}}
	folders, err := Resolve([]api.Folder{{Path: path, Mode: api.ReadOnly}}, private) // what no mode can share
	if err != nil {
		facts.Refusal = api.AsError(err)
		return facts
	}
	facts.Path, folders[0].Mode = folders[0].Path, api.Live
	if main := repo.MainGit(facts.Path); !holds(facts.Path, main) {
		facts.MainGit = main
	}
	soon, cancel := context.WithTimeout(ctx, inspectTime)
	defer cancel()
	walk(soon, facts.Path, func(_ string, entry fs.DirEntry) bool {
		if glob := secretGlob(entry.Name()); glob != "" && !entry.IsDir() && !slices.Contains(facts.Secrets, glob) && len(facts.Secrets) < maxOffers {
			facts.Secrets = append(facts.Secrets, glob)
		}
		return entry.Name() != ".git" && !IsDependencies(entry.Name()) && !slices.Contains(generated, entry.Name())
	})
	slices.Sort(facts.Secrets)
	soon, cancel = context.WithTimeout(ctx, inspectTime)
	defer cancel()
	found, _ := FindPrivate(soon, folders, nil) // creating the sandbox tells of too many
	facts.Private = append(facts.Private, found...)
	return facts
}

// secretGlob is the glob to offer for a file whose name suggests keys, or "".
func secretGlob(name string) string {
	ending := filepath.Ext(name)
	switch {
	case slices.Contains([]string{".example", ".sample", ".template", ".dist", ".defaults"}, ending) || strings.ContainsAny(name, `*?[]{}\`):
		return ""
	case ending == ".env" || strings.HasPrefix(name, ".env."),
		slices.Contains([]string{".netrc", ".pypirc", ".dev.vars", "credentials.json", "id_ecdsa", "id_ed25519", "id_rsa"}, name):
		return name
	case slices.Contains([]string{".pem", ".key", ".p12", ".pfx"}, ending):
		return "*" + ending
	}
	return ""
}
