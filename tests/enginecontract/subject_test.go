package enginecontract

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"paddock/backend/engine"
	"paddock/backend/engine/choice"
	"paddock/backend/engine/docker"
	"paddock/backend/engine/kubernetes"
	"paddock/backend/engine/launch"
	"paddock/backend/engine/podman"
	"paddock/backend/home"
	"paddock/backend/link"
)

// ctx outlives each test, for its clean-up's sake.
var ctx = context.Background()

// basic is any engine under test, with an image that has a shell.
type basic struct {
	engine.Engine
	engine.Inventory
	t      *testing.T
	can    engine.Abilities
	files  engine.Files
	info   engine.Info
	loader *launch.Loader
	home   home.Home
	image  string
	// labels are this test's alone.
	labels map[string]string
}

// subject is an engine with every ability, and the small image pulled.
type subject struct {
	engine.Complete
	basic
	// ref is that image's name, and pulled is what its pull reported.
	ref    string
	pulled []engine.Progress
}

func newBasic(t *testing.T) basic {
	h := must(home.Find())(t)
	check(t, h.Create())
	return basic{home: h, loader: must(launch.NewLoader(h))(t)}
}

// openCluster is for a pod like the service's.
func openCluster(t *testing.T) basic {
	s := newBasic(t)
	cluster := must(kubernetes.InCluster(s.home.Data))(t)
	s.Engine, s.Inventory, s.files, s.can, s.image = cluster, cluster, cluster, kubernetes.Abilities, cluster.BaseImage()
	s.info = must(s.Info(ctx))(t)
	return s
}

func open(t *testing.T, endpoint, ref string) subject {
	s := subject{basic: newBasic(t), ref: ref}
	pool := podman.NewPool(s.home)
	t.Cleanup(pool.StopOwnServices)
	chooser := &choice.Chooser{OpenPodman: pool.Open, Docker: docker.ThisComputer()}
	s.Complete = must(engine.As[engine.Complete](must(chooser.Open(ctx, endpoint))(t)))(t)
	s.Engine, s.Inventory, s.files, s.can = s.Complete, s.Complete, engine.BindMounts{}, engine.OfContainers
	s.info = must(s.Info(ctx))(t)
	t.Log(s.info.Name, s.info.Version)
	equal(t, "the engine", strings.ToLower(s.info.Name), endpoint)
	equal(t, "its endpoint reaches it again", must(chooser.Open(ctx, s.info.Endpoint))(t) == s.Engine, true)
	equal(t, "an image before its pull", must(s.ImageID(ctx, ref))(t), "")
	check(t, s.Pull(ctx, ref, func(news engine.Progress) { s.pulled = append(s.pulled, news) }))
	s.image = must(s.ImageID(ctx, ref))(t)
	return s
}

func (s basic) in(t *testing.T) basic {
	s.t, s.labels = t, s.loader.Labels(launch.NewID())
	return s
}

func (s subject) in(t *testing.T) subject {
	s.basic = s.basic.in(t)
	return s
}

// spec describes a container that is removed when the test ends.
func (s basic) spec(mounts ...engine.Mount) engine.Spec {
	name := "paddock-contract-" + launch.NewID()
	guestFiles := must(s.loader.WriteGuestFiles(filepath.Join(s.home.Data, name), s.info.Arch, "box"))(s.t)
	s.t.Cleanup(func() { check(s.t, s.Remove(ctx, name)) })
	return engine.Spec{Name: name, Image: s.image, Hostname: "box", Labels: s.labels, Keep: true, Mounts: append(guestFiles, mounts...)}
}

// folder is a new one of this computer, shown at target.
func (s basic) folder(target string) engine.Mount {
	path := filepath.Join(s.t.TempDir(), "a,b:c 项目")
	check(s.t, os.Mkdir(path, 0o755))
	return engine.Mount{Source: path, Target: target}
}

// guest is the link to one.
type guest struct {
	*link.Session
	t    *testing.T
	caps link.Caps
}

func (s basic) run(spec engine.Spec) guest {
	s.t.Helper()
	check(s.t, s.Run(ctx, spec))
	return s.connect(spec)
}

func (s basic) connect(spec engine.Spec) guest {
	s.t.Helper()
	hello := link.Hello{Workdir: "/", Env: []string{"PATH=/bin", "HOME=" + link.HomeDir}}
	hello.UID, hello.GID = launch.Owner()
	session, caps, err := launch.Connect(ctx, s.Engine, spec.Name, "", hello, func(*link.Stream, link.Request) error { return nil })
	check(s.t, err)
	s.t.Cleanup(func() { session.Close() })
	return guest{session, s.t, caps}
}

// sh returns what a script prints, whatever its status.
func (g guest) sh(script string) string {
	g.t.Helper()
	var printed strings.Builder
	must(g.Script(ctx, link.Run{Argv: []string{"sh", "-c", script}}, &printed))(g.t)
	return strings.TrimSpace(printed.String())
}

// files lists which of the marks that tests leave are there.
func (g guest) files() string {
	g.t.Helper()
	return g.sh(`for f in ~/home /tmp/root; do test -e $f && printf '%s ' ${f##*/}; done`)
}

func (g guest) mark() { g.sh("echo > ~/home; echo > /tmp/root") }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func eventually(t *testing.T, what string, arrived func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !arrived(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for", what)
		}
	}
}
