package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

type files map[string]string

func detect(t *testing.T, project files) []api.Toolchain {
	t.Helper()
	folder := t.TempDir()
	for name, content := range project {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	return Detect(root)
}

func TestWhatAProjectsFilesCallFor(t *testing.T) {
	const mise = "[env]\n_.source = 'x.sh'\n[tools]\nnode = ['24', '22']\n" +
		"go = { version = '1.23', postinstall = 'x' }\n'npm:pnpm' = 'latest'\n"
	for want, project := range map[string]files{
		"":                            {"README.md": "", ".nvmrc": "# nothing\n"},
		"Node":                        {"package.json": "not JSON"},
		"Node 22.9.0":                 {".nvmrc": "\uFEFFv22.9.0 # ours\r\n", ".node-version": "18"},
		"Node 20":                     {".node-version": "\xff\xfe2\x000\x00.\x00x\x00\r\x00\n\x00"},
		"Node lts":                    {".nvmrc": "lts/*"},
		"Node lts/iron, Yarn 4":       {".nvmrc": "lts/Iron", "yarn.lock": "", ".yarnrc.yml": ""},
		"Node, pnpm 10.4.1":           {"package.json": `{"packageManager": "pnpm@10.4.1+sha512.0a"}`},
		"Node 24, pnpm, Go 1.23":      {"mise.toml": mise, ".nvmrc": "18"},
		"Python 3.12, uv":             {".python-version": "3.12\n3.11\n", "uv.lock": "", "pyproject.toml": `requires-python = ">=3.9"`},
		"Python 3.9 or later":         {"pyproject.toml": "[project]\nrequires-python = \">= 3.9, <4\"\n"},
		"Go 1.24.3 or later":          {"go.mod": "module m\n\ngo 1.22 // old\n\ntoolchain go1.24.3\n"},
		"Rust 1.88.0":                 {"Cargo.toml": `rust-version = "1.70"`, "rust-toolchain.toml": "[toolchain]\nchannel = \"1.88.0\"\n"},
		"Node 22.12 or later, pnpm 8": {"package.json": `{"engines": {"node": ">= 22.12"}}`, "pnpm-lock.yaml": "lockfileVersion: '6.0'"},
		"Rust nightly":                {"rust-toolchain": "nightly\n"},
		"Java 17 or later, Maven":     {"pom.xml": "<java.version>17</java.version>"},

		"Node 22.13 or later, pnpm 11.18.0":     {"package.json": `{"packageManager": "pnpm@11.18.0"}`},
		"Node 22.13 or later, pnpm 11.3.0":      {"package.json": `{"packageManager": "pnpm@11.3.0", "engines": {"node": ">=12.20.0"}}`},
		"Node 24 or later, pnpm 11.3.0":         {"package.json": `{"packageManager": "pnpm@11.3.0", "engines": {"node": ">=24"}}`},
		"Node 22, Java temurin-21.0.2+13.0.LTS": {".tool-versions": "java temurin-21.0.2+13.0.LTS\nnodejs 22 20\n"},
	} {
		var got []string
		for _, chain := range detect(t, project) {
			if got = append(got, Wanted(chain)+chain.Problem); len(RecipeFor(chain).Steps) == 0 {
				t.Errorf("%+v has no steps", chain)
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatCannotBeInstalledIsNamedAndReachesNoStep(t *testing.T) {
	for _, c := range []struct{ file, content, problem string }{
		{".nvmrc", "22;id", `Node "22;id", which is no version`},
		{".nvmrc", "$(id)", "no version"},
		{".tool-versions", "python path:/tmp/x", "no version"},
		{".tool-versions", "terraform 1.9", "terraform, which Paddock does not install"},
		{"mise.toml", "[tools]\n'asdf:https://example.com/x' = '1'", "does not install"},
		{"mise.toml", "[tools\n", "line"},
		{"package.json", `{"packageManager": "pnpm@https://example.com/x.tgz"}`, "no version"},
		{"package.json", `{"packageManager": "pnpm@10",}`, "cannot be read"},
		{"go.mod", "go 1.22`id`", "no version"},
		{"rust-toolchain", "../x", "no version"},
		{".python-version", strings.Repeat("\n", maxFile+1), "larger than 256 KB"},
	} {
		var problems string
		for _, chain := range detect(t, files{c.file: c.content}) {
			if problems += chain.Problem; chain.Pin != "" {
				t.Errorf("%.40q pins %q", c.content, chain.Pin)
			}
		}
		if !strings.Contains(problems, c.problem) || !strings.HasPrefix(problems, c.file) {
			t.Errorf("%.40q: %q lacks %q", c.content, problems, c.problem)
		}
	}
	if steps := RecipeFor(api.Toolchain{Name: "node", Pin: "22;id"}).Steps; steps != nil {
		t.Errorf("a stored pin gives %.100q", steps)
	}
}

func TestWhichVersionsMeetAPin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"", "20.1.0"}: true, {"", ""}: false, {"22", "22.9.0"}: true, {"2", "22.9.0"}: false, {"22.1", "22.10.0"}: false,
		{"21.0.2", "21"}: false, {">=1.9", "1.24.4"}: true, {">=1.24.5", "1.24.4"}: false, {"lts", "22.9.0"}: false,
	} {
		if Met(api.Toolchain{Pin: pair[0], Version: pair[1]}) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
