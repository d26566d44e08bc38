package projectfile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

const whole = `setup = """
npm ci
echo 'ready'
"""
image = "node:24"
cpus = 1.5
memory = "8g"
disk = "1500m"
pids = 512
idle = "30m"
browser = true
unattended = true
approval = "approval-always"
allow = ["make *"]
deny = "git push *"
net = "ask"
hosts = ["https://Docs.Example.com/a", "*.example.org"]
hide = ["*.sqlite"]
[env]
PORT = 3000
`

var wholeSettings = api.ProjectSettings{
	Setup: "npm ci\necho 'ready'", Image: "docker.io/library/node:24", Idle: "30m", Browser: true, Unattended: true,
	ChangeCaps: api.ChangeCaps{CPUs: 1.5, Memory: 8 * quantity.GB, Disk: 1500 * quantity.MB, Pids: 512},
	Approval:   api.ApprovalAlways, Allow: []string{"make *"}, Deny: []string{"git push *"}, Net: api.NetAsk,
	Hosts: []string{"docs.example.com", "*.example.org"}, Hide: []string{"*.sqlite"}, Env: map[string]string{"PORT": "3000"},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

type project struct {
	*Offers
	t      *testing.T
	folder string
}

func newProject(t *testing.T) project {
	db := must(store.Open(filepath.Join(t.TempDir(), "paddock.db")))
	t.Cleanup(func() { db.Close() })
	return project{&Offers{Store: db}, t, must(filepath.EvalSymlinks(t.TempDir()))}
}

func (p project) write(name, content string) api.ProjectOffer {
	if err := os.WriteFile(filepath.Join(p.folder, name), []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
	return must(p.Of(p.folder))
}

func (p project) answer(offer api.ProjectOffer, accept bool) (api.ProjectOffer, error) {
	var answers []api.ProjectAnswer
	for _, part := range offer.Parts {
		answers = append(answers, api.ProjectAnswer{Kind: part.Kind, Digest: part.Digest, Accept: accept})
	}
	return p.Answer(p.folder, answers)
}

func TestEveryKeyIsReadShownAndWritten(t *testing.T) {
	p := newProject(t)
	offer := p.write(api.ProjectFileName, whole)
	same(t, "before the yes", offer.Choice, api.ProjectChoice{})
	same(t, "settings shown", len(offer.Parts[0].Items), strings.Count(whole, " = "))
	same(t, "after it", must(p.answer(offer, true)).Choice.Settings, wholeSettings)
	for _, saved := range []string{
		"\uFEFF" + strings.ReplaceAll(whole, "\n", "\r\n"), must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)),
	} {
		same(t, "as Windows saves it", p.write(api.ProjectFileName, saved).Choice.Settings, wholeSettings)
	}
	if _, err := Write(p.folder, api.InitProject{}); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("over one that is there: %v", err)
	}
	same(t, "written", must(parse(must(Write(p.folder, api.InitProject{Settings: &wholeSettings, Force: true})).Content)), wholeSettings)
	same(t, "in a request", must(recheck(wholeSettings)), wholeSettings)
}

func TestAMistakeNamesItsLineAndNothingReachesPastTheSandbox(t *testing.T) {
	cases := map[string]string{
		"memory = 8g":                              "2: It is not TOML",
		"setup =\ncpus = 1":                        "2: It is not TOML",
		"setup = \"a\ncpus = 1":                    "2: It is not TOML",
		"cpus = 1\ncpus = 2":                       "3: It is not TOML",
		"memroy = '8g'":                            `2: There is no key "memroy"`,
		"cpus = 1\n[secrets.github]\nall = true":   "3: A project cannot set secrets",
		"memory = 'lots'":                          `2: "lots" is not a size`,
		"cpus = 0":                                 "2: A cap must be above 0",
		"setup = 7":                                "2: setup takes text",
		"allow = [\n  'ls',\n  'a | b',\n]":        "4: The pattern",
		"hide = ['../x']":                          "2: \"../x\" is not a glob",
		"[env]\nA = 'b'\nhide = ['x']":             "4: The variable",
		"[env]\nA = 'b'\nnet = 'none'":             "4: net stands below [env]",
		"net = 'open'":                             "2: A project can ask for",
		"approval = 'allow-always'":                "2: A project can ask for",
		"image = 'dir:/etc'":                       "2: \"dir:/etc\" is not the name",
		"image = 'localhost:5000/a'":               "2: The registry",
		"hosts = ['*']":                            "2: \"*\" names no single site",
		"hosts = ['*.com']":                        "2: \"*.com\" names no single site",
		"hosts = ['host.paddock.internal:5432']":   "not on the internet",
		"hosts = ['a.example',\n'127.0.0.1:8080']": "3: \"127.0.0.1:8080\" is not on the internet",
		"hosts = ['db.localhost']":                 "not on the internet",
	}
	for name := range refused {
		cases[name+" = true"] = "2: A project cannot set " + name
	}
	for text, want := range cases {
		if _, err := parse("# ours\n" + text + "\n"); err == nil || !strings.Contains(err.Error(), "paddock.toml, line ") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	p := newProject(t)
	if _, err := p.answer(p.write(api.ProjectFileName, strings.Repeat("#", maxFile+1)), true); !api.HasCode(err, api.CodeTooLarge) {
		t.Errorf("a yes to a file that was not read: %v", err)
	}
	forged := api.CreateSandbox{FromFolder: &api.ProjectChoice{Settings: api.ProjectSettings{Image: "dir:/etc"}}}
	if Fill(&forged, api.Allowlist) == nil {
		t.Error("a request's settings are not checked")
	}
}

func TestAYesIsForExactlyThatContent(t *testing.T) {
	p := newProject(t)
	p.write("package-lock.json", "")
	first := p.write(api.ProjectFileName, "allow = ['make *']\nhide = ['*.db']")
	same(t, "the detected set-up", must(p.answer(first, true)).Choice.Setup, "npm ci")

	edited := p.write(api.ProjectFileName, "allow = ['*']\n[env]\nA = \"\\u001b[2J\"")
	same(t, "it has changed", []any{edited.Parts[0].Changed, edited.Parts[0].Accepted}, []any{true, (*bool)(nil)})
	same(t, "shown", fmt.Sprint(edited.Parts[0].Items), `[{Allow commands [*]} {Set variables [A=\x1b[2J]} {No longer [Hide files: *.db]}]`)
	restricted := api.ProjectChoice{Settings: api.ProjectSettings{Hide: []string{"*.db"}}, Setup: "npm ci"}
	same(t, "meanwhile", edited.Choice, restricted)
	if _, err := p.answer(first, true); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("a yes to what was shown before: %v", err)
	}
	edited.Parts = edited.Parts[:1]
	same(t, "after a no", must(p.answer(edited, false)).Choice, restricted)

	if err := os.Remove(filepath.Join(p.folder, api.ProjectFileName)); err != nil {
		t.Fatal(err)
	}
	request := api.CreateSandbox{Folders: []api.Folder{{Path: p.folder}}}
	same(t, "error", p.Choose(&request), nil)
	same(t, "once it is deleted", request.FromFolder, &restricted)
	same(t, "after a yes to that", must(p.answer(must(p.Of(p.folder)), true)).Choice.Settings, api.ProjectSettings{})
}

func TestFlagsWinOverTheFile(t *testing.T) {
	request := api.CreateSandbox{
		Memory: quantity.GB, Setup: "true", Approval: api.AllowAlways, Allow: []string{"ls"}, Env: map[string]string{"PORT": "1"},
		FromFolder: &api.ProjectChoice{Settings: wholeSettings},
	}
	for range 2 {
		same(t, "error", Fill(&request, api.Allowlist), nil)
	}
	same(t, "a new sandbox", fmt.Sprint(request.Memory>>30, request.CPUs, request.Allow, request.Env, request.Setup+" ", request.Approval),
		"1 1.5 [ls make *] map[PORT:1]true allow-always")

	looser := api.CreateSandbox{FromFolder: &api.ProjectChoice{Settings: api.ProjectSettings{Approval: api.Allowlist}}}
	same(t, "error", Fill(&looser, api.ApprovalAlways), nil)
	same(t, "a mode that asks less than the default", looser.Approval, api.ApprovalMode(""))
	host := api.CreateSandbox{Isolation: api.Host, FromFolder: &api.ProjectChoice{Settings: wholeSettings, Setup: "npm ci"}}
	same(t, "error", Fill(&host, api.Allowlist), nil)
	same(t, "with host isolation", host, api.CreateSandbox{Isolation: api.Host})

	next := wholeSettings
	next.CPUs, next.Pids = 2, 100
	change := api.ChangeSandbox{ChangeCaps: api.ChangeCaps{Pids: 200}, FromFolder: &api.ProjectChoice{Settings: next}}
	same(t, "error", Amend(&change, wholeSettings, api.Allowlist), nil)
	same(t, "a change", change, api.ChangeSandbox{ChangeCaps: api.ChangeCaps{CPUs: 2, Pids: 200}, FromFolder: change.FromFolder})
}

func TestADevcontainerIsOfferedInPlaceOfTheDetectedSetUp(t *testing.T) {
	p := newProject(t)
	p.write("package.json", "{}")
	offer := p.write(".devcontainer.json", `{"image": "node:24", "onCreateCommand": "make deps", "features": {"a": {}}}`)
	for _, want := range []string{"docker.io/library/node:24", "make deps", "Not used [features"} {
		if len(offer.Parts) != 1 || !strings.Contains(fmt.Sprint(offer.Parts[0].Items), want) {
			t.Errorf("no %q in %+v", want, offer.Parts)
		}
	}
	must(p.answer(offer, true))
	request := api.CreateSandbox{Folders: []api.Folder{{Path: p.folder}}}
	same(t, "errors", []error{p.Choose(&request), Fill(&request, api.Allowlist)}, []error{nil, nil})
	same(t, "a later sandbox's", request.Devcontainer, &api.DevcontainerChoice{File: ".devcontainer.json", Digest: offer.Parts[0].Digest})
}
