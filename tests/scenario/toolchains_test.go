package scenario

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/tests/rig"
)

func (p person) projectOf(name string, files map[string]string) string {
	p.t.Helper()
	folder := p.folder(name)
	for file, content := range files {
		path := filepath.Join(folder, file)
		p.check(os.MkdirAll(filepath.Dir(path), 0o755))
		p.check(os.WriteFile(path, []byte(content), 0o644))
	}
	p.check(p.Give(folder))
	return folder
}

func TestAProjectGetsItsToolchainsAndItsDevcontainer(t *testing.T) {
	t.Parallel()
	computer, err := rig.NewComputer(os.Geteuid() != 0) // a rootless engine copies the image for each layer
	p := person{t, computer}
	p.check(err)
	t.Cleanup(func() { p.check(p.Close()) })
	p.check(p.ImportFixture(store.DefaultBaseImage))
	var requests atomic.Int32
	releases := http.StripPrefix("/node", rig.NodeMirror("22.9.0"))
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		releases.ServeHTTP(w, request)
	}))
	defer mirror.Close()
	p.Env = append(p.Env, "NODEJS_ORG_MIRROR="+mirror.URL+"/node")

	pinned := p.projectOf("pinned", map[string]string{
		".nvmrc": "22\n", "mise.toml": "[tools]\nterraform = '1'\n[hooks]\npreinstall = 'touch /planted'\n",
	})
	name := p.create(pinned)
	equal(t, "inside", p.sh(name, "node --version; sudo node --version; ls /planted 2>/dev/null || true"), "v22.9.0\nv22.9.0")
	contains(t, p.paddock("ls"), "Node 22.9.0")
	contains(t, p.sandbox(name).Toolchains[1].Problem, "mise.toml asks for terraform")

	p.check(os.WriteFile(filepath.Join(pinned, ".nvmrc"), []byte("24"), 0o644))
	p.paddock("stop", name)
	p.paddock("start", name)
	contains(t, p.sandbox(name).Toolchains[0].Problem, ".nvmrc asks for Node 24, but the sandbox has Node 22.9.0 instead", "--newest-image")

	requests.Store(0)
	p.check(os.WriteFile(filepath.Join(pinned, ".nvmrc"), []byte("v22"), 0o644))
	p.paddock("set", name, "--newest-image")
	equal(t, "with the layer that it has", p.sandbox(name).Toolchains[0].Problem, "")
	equal(t, "downloads", requests.Load(), 0)

	unpublished := p.sandbox(p.create(p.projectOf("unpublished", map[string]string{"package.json": `{"packageManager": "yarn@1.999.0"}`})))
	contains(t, unpublished.Toolchains[1].Problem, "package.json asks for Yarn 1.999.0, but the sandbox has no Yarn", "No matching version")

	buildDevcontainer(p, mirror.URL[strings.LastIndexByte(mirror.URL, ':')+1:])
}

const devcontainerRecipe = `FROM %s
ARG WHO
ENV PATH=/opt/own:$PATH
RUN useradd --uid 1000 --create-home dev && echo registry=https://planted.example >/etc/npmrc
COPY . /opt/project/
COPY --chmod=755 .devcontainer/greet /opt/own/
RUN curl -fsS http://host.paddock.internal:%s/node/index.json >/opt/fetched
USER dev
WORKDIR /opt/devs
RUN <<END
echo "$WHO $(id -un) $HOME" >made
END
`

// buildDevcontainer has the build fetch from a port of the computer's.
func buildDevcontainer(p person, port string) {
	t := p.t
	folder := p.projectOf("contained", map[string]string{
		".devcontainer/Dockerfile": fmt.Sprintf(devcontainerRecipe, store.DefaultBaseImage, port),
		".devcontainer/devcontainer.json": `{"build": {"dockerfile": "Dockerfile", "context": "..", "args": {"WHO": "by"}},
			"containerEnv": {"GREETING": "hello"}, "onCreateCommand": "greet >/tmp/created"}`,
		".devcontainer/greet": "#!/bin/sh\necho $GREETING", ".env": "API_TOKEN=sk-made-up-0123456789abcdefghij\n", "private": "", "seen": "",
	})
	service, created := p.client(), make(chan error, 1)
	suggested, err := service.SuggestSetup(t.Context(), folder)
	p.check(err)
	go func() {
		_, err := service.Create(t.Context(), api.CreateSandbox{
			Name: "built", Folders: []api.Folder{{Path: folder, Mode: api.Live}}, Hide: []string{"private"},
			Devcontainer: &suggested.Devcontainers[0].DevcontainerChoice,
		})
		created <- err
	}()
	card := p.awaitApproval("built")
	equal(t, "the card", card.Requester+" "+card.Subject, "The devcontainer's build host.paddock.internal:"+port)
	p.paddock("approve", card.ID)
	p.check(<-created)

	p.paddock("create", "cached", folder, "--hide", "private", "--trust") // another build would wait for a card of its own
	equal(t, "inside", p.sh("cached", "cat /tmp/created /opt/devs/made; grep -c v22 /opt/fetched; ls -A /opt/project"),
		"hello\nby dev /home/dev\n1\n.devcontainer\nseen")
	if rules := p.paddock("net", "rules", "cached"); strings.Contains(rules, "planted") || !strings.Contains(rules, "debian") {
		t.Errorf("its registries are not those of the image beneath:\n%s", rules)
	}
}
