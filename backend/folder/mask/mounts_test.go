//go:build unix

package mask

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/tests/foldertest"
)

// box runs Mounts against a mounter that only takes notes. The scenarios have the real one.
type box struct {
	*Mounts
	t              *testing.T
	folder, memory string
	stop           context.CancelFunc
	failed         chan error
	broken         atomic.Bool
	mounters       atomic.Int32

	mu        sync.Mutex
	settings  Settings
	wanted    []link.Mount
	unmounted []string
	reported  api.Covers
}

func live(path string) []api.Folder { return []api.Folder{{Path: path, Mode: api.Live}} }

func newBox(t *testing.T, folder string, s Settings) *box {
	if s.Folders == nil {
		s.Folders = live(folder)
	}
	return &box{t: t, folder: folder, memory: t.TempDir() + "/memory", settings: s, failed: make(chan error, 1)}
}

func started(t *testing.T, script string, s Settings) *box {
	t.Helper()
	b := newBox(t, prepared(t, script), s)
	check(t, b.start())
	return b
}

func (b *box) locked(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

// start starts the sandbox under a new service.
func (b *box) start() error {
	if b.stop != nil {
		b.stop()
		b.close()
	}
	ctx, stop := context.WithCancel(b.t.Context())
	keys := OpenKeys(b.memory, func() (s Settings) {
		b.locked(func() { s = b.settings })
		return s
	}, func() []string { return []string{"stored-in-the-vault"} })
	keys.Reset(ctx)
	b.locked(func() { b.wanted = nil })
	b.stop, b.Mounts = stop, &Mounts{
		Keys: keys, Mounter: b.openMounter, BootFolder: b.t.TempDir(), Report: func(state api.Covers) { b.locked(func() { b.reported = state }) },
		Fail: func(err error) { b.failed <- err; stop() },
	}
	return b.Start(ctx)
}

func (b *box) openMounter(context.Context) (io.ReadWriteCloser, error) {
	if b.broken.Load() {
		return nil, errors.New("no mounter")
	}
	b.mounters.Add(1)
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		var wanted []link.Mount
		for decoder := json.NewDecoder(theirs); decoder.Decode(&wanted) == nil && !b.broken.Load(); wanted = nil {
			b.locked(func() {
				b.wanted = slices.DeleteFunc(wanted, func(mount link.Mount) bool {
					if mount.Unmount {
						b.unmounted = append(b.unmounted, string(mount.Path))
					}
					return mount.Unmount
				})
			})
			_, _ = io.WriteString(theirs, "null\n")
		}
	}()
	return ours, nil
}

// mounted lists what a command that started now would find mounted.
func (b *box) mounted() string {
	b.Check()
	var paths []string
	b.locked(func() {
		for _, mount := range b.wanted {
			if path := mount.Folder + "/" + string(mount.Path); exists(path) {
				paths = append(paths, path)
			}
		}
	})
	return listed(b.folder, paths)
}

func (b *box) standIn(path string) (content string) {
	b.Check()
	b.locked(func() {
		for _, mount := range b.wanted {
			if string(mount.Path) == path && mount.StandIn != nil {
				content = placeholder.ReplaceAllString(string(mount.StandIn.Content), "•")
			}
		}
	})
	return content
}

func (b *box) person(script string) { shell(b.t, b.folder, script) }

func (b *box) agent(script string) {
	defer b.Call(script)()
	shell(b.t, b.folder, script)
}

func TestWhichFilesAreKeptOut(t *testing.T) {
	b := started(t, `git init -q; put .env api/.env.local tracked/.env edited/.env .env.example vault/real; ln -s vault/real link.env
		git add tracked edited; echo PASSWORD=uncommitted >> edited/.env; echo PORT=1 > plain.env; mkdir -p venv/.env x/node_modules
		echo 'PRIVATE KEY' | tee x/node_modules/test.pem > dev.pem; git remote add origin https://me:made-up@example.com/a.git
		put ../outside; ln -s ../outside out.env; mkfifo pipe.env`, Settings{})
	const want = ".env .git/config api/.env.local dev.pem edited/.env vault/real"
	equal(t, "mounted", b.mounted(), want)
	equal(t, "reported", listed(b.folder, b.reported.KeptOut), want)
	equal(t, "offered", listed(b.folder, Exposed(t.Context(), live(b.folder))), want)
	for path, kept := range map[string]bool{
		".env": true, "vault/real": true, "tracked/.env": false, "plain.env": false, "link.env": false, "none.env": false,
	} {
		equal(t, "left out of checkpoints: "+path, b.Keys.KeepsIn(b.folder, path), kept)
	}
	version := b.Keys.Version()
	b.person("git add edited")
	equal(t, "once git has it", b.mounted(), strings.Replace(want, "edited/.env ", "", 1))
	equal(t, "unmounted", listed(b.folder, b.unmounted), "edited/.env")
	equal(t, "scans ask again", b.Keys.Version() != version, true)
}

func TestAFolderWithNoKeysNeedsAMounterOnlyOnceItHasOne(t *testing.T) {
	b := started(t, "git init -q; echo save-exact=true > .npmrc; echo PORT=1 > .env", Settings{})
	b.agent("echo PORT=2 > .env")
	equal(t, "mounters", b.mounters.Load(), 0)
	b.person("echo API_KEY=made-up >> .env; put new/deep/.env")
	equal(t, "mounted", b.mounted(), ".env new/deep/.env")
	equal(t, "stand-in", b.standIn(".env"), "PORT=2\nAPI_KEY=•\n")
	b.person("echo PORT=3 > saved; mv saved .env")
	equal(t, "stand-in after a save", b.standIn(".env"), "PORT=3\n")
}

func TestTheAgentsOwnFilesStayItsOwn(t *testing.T) {
	b := started(t, "put .env.example", Settings{})
	b.agent("cp .env.example .env; echo 'PRIVATE KEY' > test.key")
	b.agent("echo JWT_SECRET=generated > .env")
	b.person("echo PORT=1 >> .env")
	check(t, b.start())
	equal(t, "mounted", b.mounted(), "")
	b.person("echo API_KEY=pasted-by-the-person >> .env")
	equal(t, "stand-in", b.standIn(".env"), "JWT_SECRET=generated\nPORT=1\nAPI_KEY=•\n")
}

func TestRealKeysThatAreSavedDuringACommandAreKeptOut(t *testing.T) {
	b := started(t, "put .env old/.env", Settings{})
	b.agent("cp old/.env .env.bak; echo A=" + issued + " > a.env; echo TOKEN=stored-in-the-vault > b.env; rm .env; echo TOKEN=rotated > .env")
	equal(t, "mounted", b.mounted(), ".env .env.bak a.env b.env old/.env")

	b.ToolWaits("1")
	b.ToolStarts("1", "put own.env while-a-card-waits.env")
	b.person("put while-a-card-waits.env")
	b.ToolAllowed("1", "put own.env while-a-card-waits.env; cat not-during.env.example")
	b.person("put own.env during.env")
	b.EndTools()
	b.person("put x.env")
	equal(t, "mounted", b.mounted(), ".env .env.bak a.env b.env during.env old/.env while-a-card-waits.env x.env")
}

func TestTheAgentCannotLiftTheProtection(t *testing.T) {
	b := started(t, "git init -q; put .env api/.env dev/.env prod/.env locked/.env vault/real; "+
		"ln -s vault/real link.env; mkdir certs; echo 'PRIVATE KEY' > certs/a.pem",
		Settings{Show: []string{"dev/.env"}})
	b.agent(`git update-index --add --cacheinfo 100644,$(echo stand-in | git hash-object -w --stdin),.env; echo '!.env' > .gitignore
		mv api .git/api; mv dev was-dev; mv prod dev; mkdir node_modules; mv certs node_modules/; rm link.env; mv vault moved; chmod 100 locked`)
	defer b.person("chmod 700 locked")
	const want = ".env .git/api/.env dev/.env locked/.env moved/real node_modules/certs/a.pem"
	equal(t, "mounted", b.mounted(), want)
	check(t, b.start())
	equal(t, "after a restart", b.mounted(), want)
}

func TestShowingAFileAndTakingThatBack(t *testing.T) {
	b := started(t, "put .env api/.env", Settings{})
	for _, step := range [][2]string{{b.folder + "/.env", "api/.env"}, {".env", ""}, {"none", ".env api/.env"}} {
		b.locked(func() { b.settings.Show = []string{step[0]} })
		check(t, b.Reload())
		equal(t, "with "+step[0], b.mounted(), step[1])
	}
	equal(t, "unmounted", listed(b.folder, b.unmounted), ".env api/.env")
}

func TestNewFilesAreHiddenWhereverTheyAppear(t *testing.T) {
	odd, _ := foldertest.NotUTF8()
	home := prepared(t, `put shop/x shop/a/b/plain shop/keys/inner/x outside/x shop/copy/x shop/copy/.env shop/`+odd+`/x
		ln -s ../../outside/x shop/a/x; ln -s ../.. shop/a/b/x`)
	shop := home + "/shop"
	b := newBox(t, shop, Settings{Folders: append(live(shop), api.Folder{Path: shop + "/copy", Mode: api.Copy}), Hide: []string{"x", "keys"}})
	check(t, b.start())
	equal(t, "at first", b.mounted(), odd+"/x keys x")
	equal(t, "an inner copy's real file is left out of checkpoints", b.Keys.KeepsIn(shop, "copy/.env"), true)
	b.person("put new/deep/x; mv a moved; put moved/.keep/x; rm moved/b/x; put moved/b/x")
	equal(t, "later", b.mounted(), odd+"/x keys moved/.keep/x moved/b/x new/deep/x x")
}

func TestAMountThatCannotBeMadeIsAFailure(t *testing.T) {
	for _, c := range []struct{ script, loss, advice string }{
		{"put .env", "put saved; mv saved .env", "--show"}, {"put package.json", "mv node_modules old; mkdir node_modules", "--share-deps"},
	} {
		folder := prepared(t, c.script)
		b := newBox(t, folder, Settings{Private: []string{folder + "/node_modules"}})
		b.broken.Store(true)
		if err := b.start(); err == nil || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("at the start: %v", err)
		}
		b.broken.Store(false)
		check(t, b.start())
		b.broken.Store(true)
		b.person(c.loss)
		b.Check()
		equal(t, "a command can start", b.ctx.Err() == nil, false)
		equal(t, "the reason has "+c.advice, strings.Contains((<-b.failed).Error(), c.advice), true)
	}
}

func TestWhatIsNoFolderDoesNotReadAsPrivate(t *testing.T) {
	folder := prepared(t, "put package.json")
	b := newBox(t, folder, Settings{Private: []string{folder + "/node_modules"}})
	check(t, b.start())
	b.person("rmdir node_modules; ln -s elsewhere node_modules")
	b.Check()
	b.locked(func() {
		equal(t, "private", len(b.reported.Private), 0)
		equal(t, "told", b.reported.Problem != "", true)
	})
}

func TestEditsArePassedOnToAVM(t *testing.T) {
	home := prepared(t, "put src/edited src/untouched old/gone .git/index node_modules/a docs/a")
	passed := make(chan string, 1e4)
	PassOnEdits(t.Context(), append(live(home), api.Folder{Path: home + "/docs", Mode: api.ReadOnly}),
		func(_ context.Context, paths []string) {
			for _, path := range paths {
				passed <- listed(home, []string{path})
			}
		})
	for _, step := range [][2]string{
		{"for file in .git/index node_modules/a docs/a src/edited; do echo more >> $file; done", "src/edited"},
		{"put src/new/file", "src/new/file"}, {"rm old/gone", "old/gone"}, {"true", "old"},
	} {
		shell(t, home, step[0])
		for path := ""; path != step[1]; {
			select {
			case path = <-passed:
			case <-time.After(time.Minute):
				t.Fatalf("%q never came", step[1])
			}
			if path != step[1] && path != "src/edited" && !strings.HasPrefix(path, "src/new") {
				t.Errorf("also passed on: %q", path)
			}
		}
	}
}
