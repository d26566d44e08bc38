// Package imports tests the import rules that docs/architecture.md states.
package imports

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"paddock/tests/rig"
)

const (
	backend = "paddock/backend/"
	tags    = "remote,containers_image_openpgp,exclude_graphdriver_btrfs"
)

// layers runs from the bottom up. A package imports from its own layer and those below.
var layers = [][]string{
	{"api", "toolspec", "visible"},
	{"cgroup", "home", "ignore", "folder/place", "folder/watch", "git/repo", "subpath", "wholefile", "quantity", "screen", "link", "mux", "engine", "engine/podman", "engine/host", "store", "process", "command", "vm"},
	{"agent", "approval", "boot", "checkpoint", "copies", "courier", "diskwatch", "dotfiles", "egress", "files", "folder/mask", "gitcopy", "gitguard", "guest", "history", "idle", "image", "job", "nested", "storage", "policy", "port", "preflight", "project", "secret", "share", "tool"},
	{"chat", "chat/model", "sandbox"},
	{"remote", "remote/pairing", "remote/ssh", "remote/trunk"},
	{"server"},
	{"service"},
}

// clients stand beside the layers, and import only these.
var clients = map[string][]string{
	backend + "client":    {"api", "home", "visible"},
	backend + "mcp":       {"api", "client", "toolspec"},
	"paddock/app/desktop": {"api", "client"},
	"paddock/app/tray":    {"api", "client"},
	"paddock":             {},
}

var engineLibraries = []string{"github.com/containers/", "go.podman.io/", "github.com/docker/"}

func layerOf(path string) int {
	if strings.HasPrefix(path, backend+"engine/") {
		path = backend + "engine"
	}
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, strings.TrimPrefix(path, backend)) })
}

func hasAnyPrefix(path string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

// objection says why one package may not import another.
func objection(from, to string) string {
	allowed, isClient := clients[from]
	switch {
	case hasAnyPrefix(to, "github.com/wailsapp/", "github.com/getlantern/systray", "github.com/spf13/cobra") && !strings.HasPrefix(from, "paddock/app/"):
		return "only the programs import Wails, systray and cobra"
	case hasAnyPrefix(to, engineLibraries...) && !strings.HasPrefix(from, backend+"engine/"):
		return "only an engine imports its library"
	case strings.HasPrefix(from, backend) && hasAnyPrefix(to, "paddock/app/", "paddock/tests/"):
		return "the backend knows no program"
	case !strings.HasPrefix(to, backend):
		return ""
	case isClient && !slices.Contains(allowed, strings.TrimPrefix(to, backend)):
		return "a client stays thin"
	case !isClient && strings.HasPrefix(from, backend) && (layerOf(to) < 0 || layerOf(to) > layerOf(from)):
		return "imports run one way, and every package has a layer"
	}
	return ""
}

func list(t *testing.T, goos, field string, patterns ...string) map[string][]string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-e", "-tags", tags, "-f", `{{.ImportPath}} {{join .` + field + ` " "}}`}, patterns...)...)
	cmd.Dir, cmd.Env = rig.Repository(), append(os.Environ(), "GOOS="+goos)
	output, err := cmd.Output()
	if err != nil || len(output) == 0 {
		t.Fatal("go list:", err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		packages[fields[0]] = fields[1:]
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for from, imports := range list(t, goos, "Imports", ".", "./app/...", "./backend/...") {
			for _, to := range imports {
				if why := objection(from, to); why != "" {
					t.Errorf("%s imports %s on %s: %s", from, to, goos, why)
				}
			}
		}
	}
}

func TestOnlyTheServiceLinksAnEngine(t *testing.T) {
	for program, linked := range list(t, "linux", "Deps", ".", "./app/tray", "./app/guest") {
		for _, dependency := range linked {
			if hasAnyPrefix(dependency, engineLibraries...) || program == "paddock/app/guest" && dependency == "net/http" {
				t.Errorf("%s links %s", program, dependency)
			}
		}
	}
}

func TestTheRulesCanObject(t *testing.T) {
	for _, pair := range [][2]string{
		{backend + "egress", backend + "sandbox"}, {backend + "new", backend + "api"}, {"paddock/app/tray", backend + "store"},
		{backend + "server", "github.com/spf13/cobra"}, {backend + "image", "github.com/docker/docker/client"},
	} {
		if objection(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
