package toolchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

const (
	maxFile, maxLockFile = 256 << 10, 16 << 20
	// maxUnknown bounds the tools and files that are only named.
	maxUnknown = 20
)

var lockFormat = regexp.MustCompile(`lockfileVersion: .?(\d)\.`)

// From version 11 on, pnpm crashes on Debian's Node.
var newPnpm = regexp.MustCompile(`^(1[1-9]|[2-9]\d)\b`)

const nodeOfNewPnpm = "22.13"

// pin is a tool's name and version as a file has them.
type pin struct{ name, version string }

// reader finds the pins in a file's text.
type reader func(text string) ([]pin, error)

// pinFiles are in the order in which they count: the first to pin a tool decides.
var pinFiles = []struct {
	name string
	read reader
}{
	{"mise.local.toml", readMise}, {"mise.toml", readMise}, {".mise.toml", readMise}, {".config/mise.toml", readMise},
	{".config/mise/config.toml", readMise}, {".mise/config.toml", readMise}, {".tool-versions", readToolVersions},
	{".nvmrc", alone("node")}, {".node-version", alone("node")}, {"package.json", readPackageJSON},
	{".yarnrc.yml", func(string) ([]pin, error) { return []pin{{"yarn", "4"}}, nil }},
	{".python-version", alone("python")}, {"pyproject.toml", least("python", `(?m)^requires-python\s*=\s*["']>=\s*([0-9.]+)`)},
	{".go-version", alone("go")}, {"go.work", readGoMod}, {"go.mod", readGoMod},
	{"rust-toolchain", readRustToolchain}, {"rust-toolchain.toml", readRustToolchain},
	{"Cargo.toml", least("rust", `(?m)^rust-version\s*=\s*["']([0-9.]+)`)},
	{".java-version", alone("java")}, {"pom.xml", least("java", `<(?:maven\.compiler\.release|java\.version)>(\d\d)<`)},
	{".ruby-version", alone("ruby")},
}

// Detect lists what the files at the top of a folder call for, in the order of installation. It runs nothing, and
// follows no link out of the folder. What Paddock cannot install comes with a Problem.
func Detect(root *os.Root) (found []api.Toolchain) {
	chains, unknown := readPins(root)
	oldest, open := strings.CutPrefix(chains["node"].Pin, AtLeast)
	allowsOldNode := chains["node"].Name == "" || open && slices.Compare(numbersOf(oldest), numbersOf(nodeOfNewPnpm)) < 0
	if pnpm := chains["pnpm"]; newPnpm.MatchString(pnpm.Pin) && allowsOldNode {
		node, _ := find("node")
		chains[node.name] = api.Toolchain{Name: node.name, Title: node.title, File: pnpm.File, Pin: AtLeast + nodeOfNewPnpm}
	}
	for _, t := range slices.Backward(tools) {
		if _, pinned := chains[t.name]; !pinned {
			at := slices.IndexFunc(t.signs, func(name string) bool {
				info, err := root.Stat(name)
				return err == nil && filetype.IsRegular(info)
			})
			if at < 0 {
				continue
			}
			chains[t.name] = api.Toolchain{Name: t.name, Title: t.title, File: t.signs[at], Pin: pnpmForLockFile(root, t.signs[at])}
		}
		if needed, needs := find(t.needs); needs && chains[needed.name].Name == "" {
			chains[needed.name] = api.Toolchain{Name: needed.name, Title: needed.title, File: chains[t.name].File}
		}
		found = append(found, chains[t.name])
	}
	slices.Reverse(found)
	return append(found, unknown[:min(len(unknown), maxUnknown)]...)
}

// pnpmForLockFile is the pnpm that an old lock file needs, since later ones refuse it. It is empty for any other file.
func pnpmForLockFile(root *os.Root, name string) string {
	if name != "pnpm-lock.yaml" {
		return ""
	}
	content, _ := bounded.ReadFile(root, name, maxLockFile) // pnpm reports one that cannot be read
	if format := lockFormat.FindSubmatch(content[:min(len(content), 100)]); format != nil {
		return map[string]string{"5": "7", "6": "8"}[string(format[1])]
	}
	return ""
}

func readPins(root *os.Root) (chains map[string]api.Toolchain, unknown []api.Toolchain) {
	chains = map[string]api.Toolchain{}
	for _, file := range pinFiles {
		pins, err := readFile(root, file.name, file.read)
		if err != nil {
			problem := fmt.Sprintf("%s cannot be read, so no version that it pins is installed: %.200s.", file.name, visible.Text(err.Error()))
			unknown = append(unknown, api.Toolchain{File: file.name, Problem: problem})
		}
		for _, p := range pins {
			t, known := find(p.name)
			if !known {
				name := visible.Text(fmt.Sprintf("%.40s", p.name))
				problem := fmt.Sprintf("%s asks for %s, which Paddock does not install. A set-up command can.", file.name, name)
				unknown = append(unknown, api.Toolchain{Name: name, Title: name, File: file.name, Problem: problem})
			} else if _, decided := chains[t.name]; !decided {
				chain := api.Toolchain{Name: t.name, Title: t.title, File: file.name}
				if version, valid := t.parsePin(p.version); valid {
					chain.Pin = version
				} else {
					chain.Problem = fmt.Sprintf("%s asks for %s %.40q, which is no version that Paddock can install.", file.name, t.title, p.version)
				}
				chains[t.name] = chain
			}
		}
	}
	return chains, unknown
}

func readFile(root *os.Root, name string, read reader) ([]pin, error) {
	content, err := bounded.ReadFile(root, name, maxFile)
	switch _, missing := root.Lstat(name); {
	case missing != nil || errors.Is(err, bounded.ErrNotRegular):
		return nil, nil
	case errors.Is(err, bounded.ErrTooLarge):
		return nil, fmt.Errorf("it is larger than %s", quantity.Size(maxFile))
	case err != nil:
		if failure, is := errors.AsType[*fs.PathError](err); is {
			err = failure.Err
		}
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if err != nil {
		return nil, err
	}
	return read(text)
}

// lines returns the words of each line that has any before a #.
func lines(text string) (all [][]string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, words)
		}
	}
	return all
}

// alone reads a file that holds nothing but one tool's version.
func alone(name string) reader {
	return func(text string) ([]pin, error) {
		if all := lines(text); all != nil {
			return []pin{{name, strings.TrimPrefix(all[0][0], name+"-")}}, nil
		}
		return nil, nil
	}
}

// least reads the oldest version that a manifest accepts.
func least(name, pattern string) reader {
	field := regexp.MustCompile(pattern)
	return func(text string) ([]pin, error) {
		if match := field.FindStringSubmatch(text); match != nil {
			return []pin{{name, AtLeast + match[1]}}, nil
		}
		return nil, nil
	}
}

func readToolVersions(text string) (pins []pin, _ error) {
	for _, words := range lines(text) {
		pins = append(pins, pin{words[0], append(words, "")[1]})
	}
	return pins, nil
}

// readMise takes the versions alone. The file's tasks, hooks, variables and the tools' options can run programs.
func readMise(text string) (pins []pin, err error) {
	var file struct{ Tools map[string]any }
	if _, err := toml.Decode(text, &file); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(file.Tools)) {
		value := file.Tools[name]
		if list, is := value.([]any); is && len(list) > 0 {
			value = list[0]
		}
		if table, is := value.(map[string]any); is {
			value = table["version"]
		}
		pins = append(pins, pin{strings.TrimPrefix(strings.TrimPrefix(name, "core:"), "npm:"), fmt.Sprint(value)})
	}
	return pins, nil
}

func readPackageJSON(text string) (pins []pin, _ error) {
	var file struct {
		PackageManager string
		Volta, Engines struct{ Node string }
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil && strings.Contains(text, `"packageManager"`) && file.PackageManager == "" {
		return nil, err // npm itself reports what else is wrong with it
	}
	if name, version, named := strings.Cut(file.PackageManager, "@"); named {
		version, _, _ = strings.Cut(version, "+") // a checksum follows
		pins = append(pins, pin{name, version})
	}
	if file.Volta.Node != "" {
		pins = append(pins, pin{"node", file.Volta.Node})
	}
	if oldest, open := strings.CutPrefix(file.Engines.Node, AtLeast); open && numbered.MatchString(strings.TrimSpace(oldest)) {
		pins = append(pins, pin{"node", AtLeast + strings.TrimSpace(oldest)})
	}
	return pins, nil
}

// readGoMod reads both lines as Go does: as the oldest release that will do.
func readGoMod(text string) (pins []pin, _ error) {
	for _, words := range lines(text) {
		switch {
		case len(words) < 2:
		case words[0] == "toolchain" && strings.HasPrefix(words[1], "go"):
			pins = slices.Insert(pins, 0, pin{"go", AtLeast + words[1][len("go"):]})
		case words[0] == "go":
			pins = append(pins, pin{"go", AtLeast + words[1]})
		}
	}
	return pins, nil
}

func readRustToolchain(text string) ([]pin, error) {
	if !strings.Contains(text, "[toolchain]") {
		return alone("rust")(text)
	}
	var file struct{ Toolchain struct{ Channel string } }
	if _, err := toml.Decode(text, &file); err != nil || file.Toolchain.Channel == "" {
		return nil, err
	}
	return []pin{{"rust", file.Toolchain.Channel}}, nil
}
