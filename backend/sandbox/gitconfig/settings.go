package gitconfig

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
)

const (
	mainConfig = "settings"
	lfsFilter  = "lfs-filter"
)

//go:embed lfs-filter.sh
var lfsScript string

func format(key, value string) string {
	return repo.FormatSettings(api.GitSetting{Key: key, Value: value})
}

// settingsFiles returns the main config, and what it includes for each folder.
func (f *Feature) settingsFiles(ctx context.Context) map[string]string {
	s, shared := f.Sandbox, slices.Clone(f.Sandbox.Record().Folders)
	files := map[string]string{lfsFilter: strings.ReplaceAll(lfsScript, "\r", "")} // a checkout on Windows may have added those
	config := func(name string, settings api.GitSettings) string {
		files[name+".ignore"], files[name+".attributes"] = string(settings.Ignore), string(settings.Attributes)
		return repo.FormatSettings(settings.Values...) +
			format("core.excludesFile", f.inside(name+".ignore")) + format("core.attributesFile", f.inside(name+".attributes"))
	}

	// Outside the folders the files are Linux's own, and a script with CRLF would not run.
	elsewhere, sent := f.sentSettings(shared[0])
	if !sent {
		elsewhere = repo.ReadSettings(ctx, "", share.Distrusted)
	}
	convertsLineEnds := func(setting api.GitSetting) bool { return setting.Key == "core.autocrlf" || setting.Key == "core.eol" }
	elsewhere.Values = slices.DeleteFunc(elsewhere.Values, convertsLineEnds)
	main := repo.TrustAnyOwner() + format("filter.lfs.required", "true") +
		format("filter.lfs.clean", f.inside(lfsFilter)+" clean %f") + format("filter.lfs.smudge", f.inside(lfsFilter)+" smudge %f") +
		config("elsewhere", elsewhere)

	// A folder comes after those that hold it, so that its settings win.
	slices.SortStableFunc(shared, func(a, b api.Folder) int { return len(a.Path) - len(b.Path) })
	for i, folder := range shared {
		settings, sent := f.sentSettings(folder)
		if folder.Sent == "" {
			settings = repo.ReadSettings(ctx, cmp.Or(folder.GitOf, folder.Path), share.Distrusted)
		} else if !sent {
			continue
		}
		name := fmt.Sprint("folder-", i)
		files[name] = config(name, settings)
		main += format(within(s.Inside(folder.Path), "/"), f.inside(name))
	}
	files[mainConfig] = main
	return files
}

// sentSettings returns the settings that a device has sent with its folder, whose path means nothing here.
func (f *Feature) sentSettings(folder api.Folder) (settings api.GitSettings, found bool) {
	if folder.Sent == "" {
		return settings, false
	}
	return f.Copies.Of(folder)[0].GitSettings()
}
