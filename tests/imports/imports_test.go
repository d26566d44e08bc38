// Package imports tests the import rules that docs/architecture.md states.
package imports

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"paddock/tests/rig"
)

const (
	backend = "paddock/backend/"
	tags    = "remote,containers_image_openpgp,exclude_graphdriver_btrfs"
)

// folders says what the packages in each folder of the backend may import, beyond their own folder and the base.
// A name stands for that package and those below it. Where rules nest, the innermost holds.
var folders = map[string][]string{
	"api":         {},
	"text":        {},
	"internal":    {"link"},
	"link":        {},
	"home":        {},
	"store":       {"engine"},
	"guest":       {"link"},
	"git":         {"folder/place", "folder/checkpoint", "agent/approval"},
	"network":     {"link", "store"},
	"folder":      {"link", "home", "store", "git", "network/secret"},
	"agent":       {"link", "store", "network", "folder/checkpoint"},
	"engine":      {"link", "home"},
	"engine/host": {"engine", "link", "home", "guest"},
	// These three put engines to use, where the rest of the folder only drives them.
	"engine/image":     {"engine", "link", "store", "agent", "network/relay", "folder/share"},
	"engine/cleanup":   {"engine", "store", "agent", "folder/checkpoint"},
	"engine/doctor":    {"engine", "link", "store", "agent", "folder/share", "folder/mask", "git/repo"},
	"sandbox":          {"link", "home", "store", "engine", "git", "network", "folder", "agent"},
	"sandbox/features": {"link", "home", "store", "engine", "git", "network", "folder", "agent", "sandbox", "task"},
	"task":             {"store", "git", "folder", "sandbox"},
	"remote":           {"link", "home", "network/port", "network/secret"},
	"remote/cluster":   {"remote/tunnel", "home", "store", "engine/kubernetes/kube"},
	"server":           {"link", "store", "engine", "git", "network", "folder", "agent", "sandbox", "remote", "task", "editor"},
	"service":          {"home", "store", "engine", "network", "folder", "agent", "sandbox", "remote", "server"},
	"service/program":  {"home"},
	"editor":           {"home", "engine/command"},
	"client":           {"home", "agent/toolspec"},
}

var base = []string{"api", "text", "internal"}

// programs import only these of the backend.
var programs = map[string][]string{
	"paddock":             {},
	"paddock/app/desktop": {"api", "client"},
	"paddock/app/tray":    {"api", "client"},
}

var engineLibraries = []string{"github.com/containers/", "go.podman.io/", "github.com/docker/"}

// serviceLibraries take time as a program starts, which every command would pay.
var serviceLibraries = []string{"github.com/anthropics/", "github.com/openai/", "github.com/danielgtaylor/huma/", "modernc.org/",
	"k8s.io/", "sigs.k8s.io/"}

func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// allowedIn is nil for a package in a folder that has no rule.
func allowedIn(pkg string) []string {
	for folder := pkg; folder != "."; folder = path.Dir(folder) {
		if others, found := folders[folder]; found {
			return slices.Concat(base, others, []string{folder})
		}
	}
	return nil
}

func hasAnyPrefix(pkg string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(pkg, prefix) })
}

// objection says why one package may not import another.
func objection(from, to string) string {
	allowed, isClient := programs[from]
	own, other := strings.TrimPrefix(from, backend), strings.TrimPrefix(to, backend)
	switch {
	case hasAnyPrefix(to, "github.com/wailsapp/", "github.com/getlantern/systray", "github.com/spf13/cobra") &&
		!strings.HasPrefix(from, "paddock/app/"):
		return "only the programs import Wails, systray and cobra"
	case hasAnyPrefix(to, engineLibraries...) && !strings.HasPrefix(from, backend+"engine/"):
		return "only an engine imports its library"
	case strings.HasPrefix(from, backend) && hasAnyPrefix(to, "paddock/app/", "paddock/tests/"):
		return "the backend knows no program"
	case !strings.HasPrefix(to, backend):
		return ""
	case isClient && !slices.Contains(allowed, other):
		return "a client stays thin"
	case within(other, "guest") && !within(own, "guest", "engine/host", "paddock/app"):
		return "only the programs and the host engine know the guest's code"
	case own == "sandbox" && within(other, "sandbox"):
		return "the lifecycle knows no feature"
	case own != from && !within(other, allowedIn(own)...):
		return "the rule of its folder does not allow it"
	}
	return ""
}

func list(t *testing.T, goos, field string, patterns ...string) map[string][]string {
	t.Helper()
	cmd := exec.Command("go",
		append([]string{"list", "-e", "-tags", tags, "-f", `{{.ImportPath}} {{join .` + field + ` " "}}`}, patterns...)...)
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
	for program, linked := range list(t, "linux", "Deps", ".", "./app/cli", "./app/tray", "./app/guest") {
		for _, dependency := range linked {
			heavy := dependency == "net/http" || dependency == "golang.org/x/crypto/ssh"
			if hasAnyPrefix(dependency, engineLibraries...) || hasAnyPrefix(dependency, serviceLibraries...) ||
				program == "paddock/app/guest" && heavy {
				t.Errorf("%s links %s", program, dependency)
			}
		}
	}
}

// The typed clients and their scheme register every API group as the service starts, also where there is no cluster.
func TestTheServiceLinksNoTypedClientOfACluster(t *testing.T) {
	for _, dependency := range list(t, "linux", "Deps", "./app/service")["paddock/app/service"] {
		if within(dependency, "k8s.io/client-go/kubernetes", "k8s.io/client-go/discovery") {
			t.Errorf("app/service links %s", dependency)
		}
	}
}

// What a package does as a program starts, every command waits for. Bytes measure it on a busy machine too.
func TestTheCommandLineDoesLittleAsItStarts(t *testing.T) {
	const mostOfOwn, mostOfAll = 64 << 10, 384 << 10
	cmd := exec.Command(filepath.Join(rig.Repository(), "build", "bin", "paddock"), "version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatal("run `make build` first:", err)
	}
	all := 0
	for _, found := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1) {
		size, _ := strconv.Atoi(found[2])
		if all += size; within(found[1], "paddock") && size > mostOfOwn {
			t.Errorf("%s allocates %d bytes; use lazyregexp or sync.OnceValue", found[1], size)
		}
	}
	if all == 0 || all > mostOfAll {
		t.Errorf("the packages allocate %d bytes:\n%s", all, trace)
	}
}

func TestTheGuestLinksOnlyWhatRunsInside(t *testing.T) {
	linked := list(t, "linux", "Deps", "./app/guest")["paddock/app/guest"]
	if !slices.Contains(linked, backend+"guest") {
		t.Fatal("app/guest links", linked)
	}
	for _, dependency := range linked {
		if within(dependency, "paddock") && !within(strings.TrimPrefix(dependency, backend), "guest", "link", "api", "text", "internal") {
			t.Errorf("app/guest links %s", dependency)
		}
	}
}

func TestTheRulesCanObject(t *testing.T) {
	for _, pair := range [][2]string{
		{backend + "network/relay", backend + "sandbox"}, {backend + "new", backend + "api"}, {"paddock/app/tray", backend + "store"},
		{backend + "server", "github.com/spf13/cobra"}, {backend + "folder/share", "github.com/docker/docker/client"},
		{backend + "sandbox", backend + "sandbox/idle"}, {backend + "sandbox/docker", backend + "guest/dockerd"},
		{backend + "engine/podman", backend + "store"}, {backend + "engine/podman", backend + "guest"},
		{backend + "guest/files", backend + "folder/share"}, {"paddock/tools", backend + "guest/vt"},
	} {
		if objection(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
