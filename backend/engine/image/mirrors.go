package image

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/folder/share"
)

// mirrors are where this computer's package managers fetch from.
type mirrors struct {
	npm, pip string
	pipExtra []string
	goProxy  string // as Go lists them
}

// Python's and Go's settings are read from their files: the python on the PATH may be that of a shared project.
var computerMirrors = sync.OnceValue(func() mirrors {
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	pipFiles := []string{ // in the order that pip reads them
		"/etc/xdg/pip/pip.conf", "/etc/pip.conf", "/Library/Application Support/pip/pip.conf",
		filepath.Join(os.Getenv("ProgramData"), "/pip/pip.ini"),
		filepath.Join(home, ".pip/pip.conf"), filepath.Join(home, "pip/pip.ini"), filepath.Join(home, ".config/pip/pip.conf"),
		filepath.Join(config, "pip/pip.conf"), filepath.Join(config, "pip/pip.ini"), os.Getenv("PIP_CONFIG_FILE"),
	}
	return mirrors{
		npm:      npmRegistry(home),
		pip:      cmp.Or(os.Getenv("PIP_INDEX_URL"), setting("index-url", pipFiles...)),
		pipExtra: strings.Fields(cmp.Or(os.Getenv("PIP_EXTRA_INDEX_URL"), setting("extra-index-url", pipFiles...))),
		goProxy:  cmp.Or(os.Getenv("GOPROXY"), setting("goproxy", cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go/env")))),
	}
})

// npmRegistry starts npm, which takes half a second, only if its files decide.
func npmRegistry(home string) string {
	if named := os.Getenv("npm_config_registry"); named != "" {
		return named
	}
	args := []string{"config", "get", "registry"}
	if share.Distrusted(filepath.Join(home, ".npmrc")) {
		args = append(args, "--userconfig", os.DevNull)
	}
	return strings.TrimSpace(ask(context.Background(), "npm", args...))
}

// ask returns what a program of this computer prints, or "" if it fails.
func ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/" // outside any project
	output, _ := cmd.Output()
	return string(output)
}

// setting is the last value that the files give a name, as NAME = VALUE or NAME: VALUE. Indented lines continue it.
func setting(name string, paths ...string) (value string) {
	for _, path := range slices.DeleteFunc(slices.Clone(paths), share.Distrusted) {
		content, _ := os.ReadFile(path)
		text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(content))
		open := false
		for line := range strings.Lines(text) {
			at := strings.IndexAny(line, "=:")
			switch trimmed := strings.TrimSpace(line); {
			case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
			case at > 0 && strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(line[:at]), "_", "-"), name):
				value, open = strings.TrimSpace(line[at+1:]), true
			case open && slices.Contains([]byte(" \t"), line[0]) && strings.HasPrefix(trimmed, "http"):
				value = strings.TrimSpace(value + " " + trimmed)
			default:
				open = false
			}
		}
	}
	return value
}
