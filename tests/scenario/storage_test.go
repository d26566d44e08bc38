package scenario

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/tests/foldertest"
	"paddock/tests/rig"
)

// importSmall gives the person an image of their own. Each name makes another one.
func (p person) importSmall(name string) {
	p.t.Helper()
	rootfs, err := rig.SmallRootFS()
	p.check(err)
	_, err = p.Feed(bytes.NewReader(rootfs), "podman", "import", "--change", "LABEL made="+name, "-", name)
	p.check(err)
}

// holdings lists all that is in the engine but mounters, which end in their own time. One that stayed would hold its image.
func (p person) holdings() string {
	p.t.Helper()
	const lasting = `{{if ne (index .Labels "paddock.role") "mounter"}}{{.Names}}{{end}}`
	lines := strings.Split(p.podman("images", "--all", "--format", "{{.ID}} {{.Repository}}:{{.Tag}}")+"\n"+
		p.podman("ps", "--all", "--format", lasting)+"\n"+p.podman("volume", "ls", "--quiet"), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}

func (p person) stored(kind api.StoredKind, name string) api.Stored {
	p.t.Helper()
	items := data[[]api.Stored](p, "storage")
	at := slices.IndexFunc(items, func(it api.Stored) bool { return it.Kind == kind && it.Name == name })
	if at < 0 {
		p.t.Fatalf("no %s is named %s: %+v", kind, name, items)
	}
	return items[at]
}

func namesOf(items []api.Stored) (names []string) {
	for _, it := range items {
		names = append(names, string(it.Kind)+" "+it.Name)
	}
	return slices.Sorted(slices.Values(names))
}

func TestCleanAllRemovesItsOwnThingsAndNoOthers(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	uploads, err := rig.StartEmptyRegistry(t.TempDir())
	p.check(err)
	t.Cleanup(uploads.Close)
	p.check(p.AllowRegistry(uploads.Address))
	other := person{t, new(*p.Computer)}
	other.Env = append(slices.Clone(p.Env), home.Variable+"="+p.Path("user/other"))
	t.Cleanup(func() { other.paddock("quit") })
	published := func(name string) string {
		ref := uploads.Address + "/" + name + ":latest"
		p.importSmall(ref)
		p.podman("push", ref)
		p.podman("rmi", ref)
		return ref
	}
	pulled, shared := published("pulled"), published("shared")
	p.importSmall("localhost/loaded")
	p.podman("save", "--output", "loaded.tar", "localhost/loaded")
	p.podman("rmi", "localhost/loaded")
	p.importSmall("localhost/mine")
	p.podman("volume", "create", "mine")

	// This home downloads an image that the other one comes to depend on. Both use the same names.
	p.paddock("create", "first", "--image", shared)
	other.paddock("create", "box", "--image", shared)
	other.sh("box", "echo theirs > ~/note")
	other.paddock("save", "box", "tools")
	p.paddock("rm", "first")
	id, err := os.ReadFile(filepath.Join(p.Home().Data, "id"))
	p.check(err)
	p.podman("rmi", "--force", "--ignore", "localhost/paddock-"+string(id)+"/empty") // its helpers' image
	eventually(t, "the other one's", func() bool { return strings.Contains(p.holdings(), "/empty") })
	before := p.holdings()

	_, err = p.client().SetUpImage(t.Context(), api.SetUpImage{Source: api.FromFile, File: p.Path("user/loaded.tar"), Agent: "shell"})
	p.check(err)
	equal(t, "set-up", p.await("set-up", func(s api.State) bool { return s.Jobs[0].State != api.JobRunning }).Jobs[0].State, api.JobDone)
	folder, copied := foldertest.Folder(p.folder("app")), foldertest.Folder(p.folder("copied"))
	p.saves(folder, ".env", "hidden")
	_, err = p.Feed(strings.NewReader("made-up-key"), "paddock", "secret", "set", "key", "--env", "KEY", "--host", "example.com")
	p.check(err)
	p.paddock("create", "box", string(folder), "--image", pulled, "--env", "TOKEN=made-up-value", "--hide", ".env")
	placeholder := p.sh("box", "echo installed > /tmp/tool; echo made-up-login > ~/login; echo work > made; echo $KEY")
	p.paddock(p.shareAnew("box", p.folder("more"))...) // which leaves an image of its files

	p.fails(1, []string{"save", "box", "no/good"}, "cannot name an image")
	saved := data[api.SavedImage](p, "save", "box", "Tools")
	p.fails(1, []string{"save", "box", "tools"}, "exists already", "--replace")
	p.paddock("save", "box", "tools", "--replace")
	offered, err := p.client().SavedImages(t.Context(), "")
	p.check(err)
	equal(t, "offered to new sandboxes", fmt.Sprint(offered), fmt.Sprint([]api.SavedImage{saved}))
	archive := p.podman("save", saved.Ref)
	for text, want := range map[string]bool{
		"installed\n": true, "made-up-value": false, "made-up-login": false, "made-up-key": false, placeholder: false,
	} {
		equal(t, "the saved image holds "+text, strings.Contains(archive, text), want)
	}
	p.paddock("create", "heir", string(copied)+":copy", "--image", "tools")
	equal(t, "in a sandbox from it", p.sh("heir", "cat /tmp/tool; ls ~; echo $TOKEN; echo pending > new"), "installed")
	p.paddock("create", "own", "--image", "localhost/mine")
	p.sh("own", "echo mine > made")
	workspace := p.sandbox("own").Workdir

	p.podman("volume", "create", "--label", "paddock.home="+string(id), "stray")
	equal(t, "a sandbox has a size", p.stored(api.StoredSandbox, "box").Size > 0, true)
	p.fails(1, []string{"storage", "rm", "tools", "--yes"}, "In use by heir")
	p.fails(1, []string{"storage", "rm", string(folder), "--yes"}, "In use by box")
	unused := data[api.Cleaned](p, "clean", "--yes")
	if names := namesOf(unused.Removed); len(names) != 2 || names[1] != "leftover stray" {
		t.Errorf("only the replaced image and the stray volume are unused, not %q", names)
	}

	full := p.holdings()
	p.fails(1, []string{"clean", "--all", "--json"}, "To be removed", "heir", "Nothing was removed", "--yes")
	terminal := p.inTerminal("clean", "--all")
	terminal.shows("[y/N]")
	terminal.press("\r")
	equal(t, "a bare Enter is a no", <-terminal.ended != nil, true)
	equal(t, "without a yes", p.holdings(), full)

	p.paddock("clean", "--on-quit", "sandboxes")
	p.paddock("quit")
	equal(t, "sandboxes after a quit that removes them", fmt.Sprintf("%d %s", len(data[[]api.Sandbox](p, "ls")), p.sandbox("heir").State),
		"1 stopped")
	p.fails(1, []string{"clean", "--all", "--yes"}, "heir holds work that is not applied")
	p.paddock("clean", "--all", "--yes", "--force")
	equal(t, "the engine", p.holdings(), before)
	equal(t, "the other data folder's sandbox", other.sh("box", "cat ~/note"), "theirs")
	contains(t, p.stored(api.StoredImage, shared).Kept, "not this Paddock's")
	equal(t, "the person's files", folder.Text("made")+foldertest.Folder(workspace).Text("made"), "work\nmine\n")

	equal(t, "checkpoints stay", p.stored(api.StoredCheckpoints, string(folder)).Kept, "")
	p.paddock("storage", "rm", string(folder), "--yes")
	contains(t, strings.Join(namesOf(data[api.Cleaned](p, "clean", "--checkpoints", "--yes").Removed), "\n"), "checkpoints "+workspace)

	for _, each := range []person{other, p} {
		each.paddock("clean", "--on-quit", "everything")
		each.paddock("quit")
	}
	equal(t, "images in the end", p.podman("images", "--all", "--format", "{{.Repository}}"), "localhost/mine")
	equal(t, "containers and volumes in the end", p.podman("ps", "--all", "--quiet")+p.podman("volume", "ls", "--quiet"), "mine")
}
