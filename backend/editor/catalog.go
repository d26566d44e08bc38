package editor

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"paddock/backend/api"
)

// definition says how to find and start one editor.
type definition struct {
	api.Editor
	// programs are its names on the PATH. bundled is its program in a macOS Applications folder.
	programs []string
	bundled  string
	// args takes the folder as an escaped path.
	args func(host, folder string) []string
}

var catalog = []definition{
	likeCode("code", "VS Code", "Visual Studio Code"),
	likeCode("cursor", "Cursor", "Cursor"),
	{
		Editor: api.Editor{ID: "zed", Title: "Zed"}, programs: []string{"zeditor", "zed"}, bundled: "Zed.app/Contents/MacOS/cli",
		args: func(host, folder string) []string { return []string{"ssh://" + host + folder} },
	},
	{
		Editor: api.Editor{ID: "jetbrains", Title: "JetBrains Toolbox"}, programs: []string{"jetbrains-toolbox"},
		bundled: "JetBrains Toolbox.app/Contents/MacOS/jetbrains-toolbox",
		args: func(host, folder string) []string {
			return []string{"jetbrains://gateway/ssh/environment?h=" + host + "&launchIde=true&projectHint=" + folder}
		},
	},
	likeCode("windsurf", "Windsurf", "Windsurf"),
	likeCode("codium", "VSCodium", "VSCodium"),
	likeCode("code-insiders", "VS Code Insiders", "Visual Studio Code - Insiders"),
}

func likeCode(id, title, app string) definition {
	return definition{
		Editor: api.Editor{ID: id, Title: title}, programs: []string{id},
		bundled: app + ".app/Contents/Resources/app/bin/" + strings.TrimSuffix(id, "-insiders"),
		args: func(host, folder string) []string {
			return []string{"--folder-uri", "vscode-remote://ssh-remote+" + host + folder}
		},
	}
}

// IDs lists the editors that Paddock can start.
func IDs() (ids []string) {
	for _, d := range catalog {
		ids = append(ids, d.ID)
	}
	return ids
}

// program is empty if the editor is not installed.
func (d definition) program() string {
	places := slices.Clone(d.programs)
	userHome, _ := os.UserHomeDir()
	switch {
	case runtime.GOOS == "darwin":
		places = append(places, filepath.Join("/Applications", d.bundled), filepath.Join(userHome, "Applications", d.bundled))
	case d.ID == "jetbrains": // it puts itself on no PATH
		data := map[string]string{"linux": ".local/share", "windows": "AppData/Local"}[runtime.GOOS]
		places = append(places, filepath.Join(userHome, data, "JetBrains/Toolbox/bin/jetbrains-toolbox"))
	}
	for _, place := range places {
		// In an sbin folder, zed is the daemon of ZFS.
		if path, err := exec.LookPath(place); err == nil && filepath.Base(filepath.Dir(path)) != "sbin" {
			return path
		}
	}
	return ""
}

// installed has the editor that VISUAL or EDITOR names first.
func installed() (list []definition) {
	for _, d := range catalog {
		switch {
		case d.program() == "":
		case d.preferred():
			list = slices.Insert(list, 0, d)
		default:
			list = append(list, d)
		}
	}
	return list
}

func (d definition) preferred() bool {
	words := strings.Fields(os.Getenv("VISUAL") + " " + os.Getenv("EDITOR"))
	return len(words) > 0 && slices.Contains(d.programs, filepath.Base(words[0]))
}

// choose takes an empty id for the default.
func choose(id string) (definition, error) {
	names := strings.Join(IDs(), ", ")
	if id == "" {
		if list := installed(); len(list) > 0 {
			return list[0], nil
		}
		return definition{}, api.Errorf(api.CodeNotFound, "No editor that works over SSH was found.").
			Then("Install VS Code, Cursor, Zed or JetBrains Toolbox, or connect another with the lines that `paddock ssh-config` prints.")
	}
	if id = strings.ToLower(id); id == "vscode" {
		id = "code"
	}
	at := slices.IndexFunc(catalog, func(d definition) bool { return d.ID == id })
	if at < 0 {
		return definition{}, api.Errorf(api.CodeInvalid, "Paddock knows no editor named %.40q.", id).Then("Choose one of %s.", names)
	}
	d := catalog[at]
	if d.program() == "" {
		return d, api.Errorf(api.CodeNotFound, "%s was not found.", d.Title).
			Then("Install it, and put `%s` on the PATH.", d.programs[len(d.programs)-1])
	}
	return d, nil
}

// escape leaves nothing in a path that an address, or a batch file on Windows, could take for more than a name.
func escape(folder string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape("/" + strings.TrimPrefix(folder, "/")))
}
