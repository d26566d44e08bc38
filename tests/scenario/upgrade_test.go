package scenario

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	_ "modernc.org/sqlite"

	"paddock/backend/api"
	"paddock/tests/rig"
)

func (p person) service() api.Service {
	p.t.Helper()
	return p.await("the service", func(api.State) bool { return true }).Service
}

// editDatabase kills the service, and changes what it stored.
func (p person) editDatabase(statement string) {
	p.killService()
	db, err := sql.Open("sqlite", p.Home().Database())
	p.check(err)
	_, err = db.Exec(statement)
	p.check(err)
	p.check(db.Close())
}

// earlierProgram is this paddock, built as an earlier version. It carries no service, and so starts the one beside it.
var earlierProgram = sync.OnceValues(func() (string, error) {
	server, err := serverComputer() // its folder lasts as long as the tests
	if err != nil {
		return "", err
	}
	path := server.Path("bin/paddock-earlier")
	build := exec.Command("go", "build", "-tags", rig.Tags, "-ldflags", "-s -w -X main.version=earlier -X main.committed=1",
		"-o", path, "./app/cli")
	build.Dir, build.Env = rig.Repository(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// installEarlier puts an earlier version at a path in the computer's folder.
func (p person) installEarlier(name string) {
	p.t.Helper()
	program, err := earlierProgram()
	p.check(err)
	p.check(exec.Command("install", program, p.Path(name)).Run())
}

func TestANewVersionTakesOver(t *testing.T) {
	p := on(t, "rootless")
	p.installEarlier("bin/paddock-earlier")
	name := p.create("--ephemeral")
	sleeper := p.sh(name, "sleep 4242 >/dev/null 2>&1 & echo $!")
	p.killService()
	earlier := p.start(nil, "paddock-earlier", "serve")
	eventually(t, "the earlier service", func() bool { return p.Home().Incumbent().Version == "earlier" })
	_, err := p.Output("paddock-earlier", "exec", name, "--", "true")
	p.check(err)

	equal(t, "what ran on", p.sh(name, "pgrep -x sleep"), sleeper)
	equal(t, "the earlier service's status", earlier.status(), 0)
	later := p.service()
	equal(t, "version", "paddock "+later.Version, p.paddock("version"))

	listed, err := p.Output("paddock-earlier", "ls")
	p.check(err)
	contains(t, listed, name)
	_, err = p.Output("paddock-earlier", "serve")
	contains(t, err.Error(), "running already")
	equal(t, "the service after an earlier client", p.service().PID, later.PID)
}

func TestANewImageKeepsTheHome(t *testing.T) {
	p := on(t, "rootful")
	name := p.create(p.folder("shop"), "--setup", "echo run >> runs")
	p.sh(name, "mkdir -p ~/.claude; echo login > ~/.claude/.credentials.json; echo ls > ~/.bash_history; sudo touch /usr/local/next")
	p.podman("commit", "--quiet", p.container(name), "localhost/next")
	t.Cleanup(func() { _, _ = p.Output("podman", "rmi", "--force", "localhost/next") })
	p.sh(name, "sudo mv /usr/local/next /usr/local/installed")
	checkpoint := p.paddock("checkpoint", name)

	p.fails(1, []string{"set", name, "--image", "localhost/next"}, "outside its home is gone", "set-up command runs again", "--yes")
	p.fails(1, []string{"set", name, "--image", "not a name", "--yes"}, "not an image's name")
	equal(t, "after refusals", p.sh(name, "ls /usr/local/installed"), "/usr/local/installed")
	p.paddock("set", name, "--image", "localhost/next", "--yes")
	const look = "cat ~/.claude/.credentials.json ~/.bash_history; ls /usr/local | grep -e next -e installed; true"
	equal(t, "on the new image", p.sh(name, look), "login\nls\nnext")
	equal(t, "image", p.sandbox(name).Image, "localhost/next")
	p.awaitSetup(name, api.SetupDone)
	equal(t, "the set-up's runs", p.sh(name, "cat runs"), "run\nrun")
	contains(t, p.paddock("checkpoints", name), checkpoint)
	p.paddock("set", name, "--newest-image", "--yes")
	equal(t, "on set-up's image", p.sh(name, look), "login\nls")
}

func TestADamagedDatabaseLosesNoSandbox(t *testing.T) {
	p := on(t, "rootful")
	name := p.create("--approval", "allowlist", "--deny", "git push *")
	sleeper := p.sh(name, "sleep 4242 >/dev/null 2>&1 & echo $!")
	database := p.Home().Database()
	eventually(t, "the spare copy", func() bool {
		spare, _ := os.ReadFile(database + ".spare")
		return bytes.Contains(spare, []byte(`"`+name+`","deny"`))
	})
	p.killService()
	garbage := bytes.Repeat([]byte("garbage "), 4096)
	p.check(os.WriteFile(database, garbage, 0o600))
	p.check(os.Remove(database + "-wal"))

	first := p.start(nil, "paddock", "ls")
	equal(t, "status", first.status(), 0)
	aside, _ := filepath.Glob(database + ".damaged-*")
	equal(t, "files kept aside", len(aside), 1)
	contains(t, first.stderr.String(), "database was damaged", aside[0])
	contains(t, p.service().Recovery.Message, aside[0])
	contains(t, p.paddock("doctor"), "Database", aside[0])
	equal(t, "what ran on", p.sh(name, "pgrep -x sleep"), sleeper)
	denied, err := p.Feed(strings.NewReader(`{"command": "git push origin"}`), "paddock", "tool", name, "exec")
	p.check(err)
	contains(t, denied, `"exitCode":-1`)

	web, err := p.client().WebAccess(context.Background())
	p.check(err)
	dismiss, _ := http.NewRequest(http.MethodDelete, web.URL+"/v1/recovery", nil)
	dismiss.Header.Set("Authorization", "Bearer "+web.Token)
	response, err := http.DefaultClient.Do(dismiss)
	p.check(err)
	response.Body.Close()
	equal(t, "dismissed", p.service().Recovery == nil, true)
}

func TestADatabaseOfALaterVersionIsRefused(t *testing.T) {
	p := newcomer(t)
	p.editDatabase("PRAGMA user_version = 999")
	before, err := os.ReadFile(p.Home().Database())
	p.check(err)
	p.fails(1, []string{"ls"}, "A newer Paddock wrote this database", "Install the newer Paddock")
	after, _ := os.ReadFile(p.Home().Database())
	equal(t, "untouched", bytes.Equal(before, after), true)
	p.check(os.Remove(p.Home().Database()))
}
