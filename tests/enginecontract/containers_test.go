package enginecontract

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
)

func lifecycle(s basic) {
	t, live, readOnly := s.t, s.folder("/My App,a:b"), s.folder("/specs")
	readOnly.ReadOnly = true
	spec := s.spec(live, readOnly)
	equal(t, "a missing container runs", must(s.Running(ctx, spec.Name))(t), false)
	check(t, s.Stop(ctx, spec.Name))

	g := s.run(spec)
	equal(t, "it runs", must(s.Running(ctx, spec.Name))(t), true)
	equal(t, "by its labels", strings.Join(must(s.Labelled(ctx, s.labels))(t), " "), spec.Name)
	equal(t, "host name", g.sh("cat /proc/sys/kernel/hostname"), "box")
	devices, guests, kept := `while read name rest; do case $name in *:) echo $name;; esac; done < /proc/net/dev`, 1, "home root"
	if s.can.Apart { // its device is only down, and each link has a bridge
		devices, guests, kept = `cd /sys/class/net; for d in *; do [ $(($(cat $d/flags) & 1)) = 0 ] || echo $d:; done`, 2, "home"
	}
	equal(t, "network devices", g.sh(devices), "lo:")
	equal(t, "capabilities", strings.Contains(g.sh("cat /proc/self/status"), "CapBnd:\t00000000000000fb"), true)
	equal(t, "a read-only folder", strings.Contains(g.sh("mkdir /specs/x"), "Read-only"), true)
	g.sh("echo hi > '/My App,a:b/made'")
	check(t, s.files.Sync(ctx, live.Source, false))
	made := must(os.Stat(filepath.Join(live.Source, "made")))(t)
	equal(t, "a new file's owner", int(made.Sys().(*syscall.Stat_t).Uid), os.Geteuid())

	g.mark()
	check(t, s.Run(ctx, spec))
	killAll := link.Run{Argv: []string{"sh", "-c", "kill -9 -1; kill -9 1; kill 1"}, Root: true}
	must(g.Script(ctx, killAll, io.Discard))(t)
	equal(t, "the guest's processes on its first link", strings.Count(g.sh("cat /proc/*/stat"), "(guest)"), guests)
	first := g
	g = s.connect(spec)
	<-first.Done() // the guest hangs up on it
	must(g.Script(ctx, killAll, io.Discard))(t)
	const awaitZombie = `until case $(cat /proc/*/stat 2>&1) in *"(guest) Z"*) ;; *) false; esac; do :; done`
	equal(t, "the killed bridge is held", g.sh(awaitZombie+"; echo yes"), "yes")
	equal(t, "the link after a second Run", g.files(), "home root")
	check(t, s.Stop(ctx, spec.Name))
	<-g.Done()
	equal(t, "it runs after Stop", must(s.Running(ctx, spec.Name))(t), false)
	check(t, s.Stop(ctx, spec.Name))
	equal(t, "files after a restart", s.run(spec).files(), kept)

	check(t, s.Remove(ctx, spec.Name))
	s.nothingLeft()
	equal(t, "the shared file", string(must(os.ReadFile(filepath.Join(live.Source, "made")))(t)), "hi\n")

	gone := s.spec(engine.Mount{Source: filepath.Join(live.Source, "gone"), Target: "/gone"})
	equal(t, "a missing folder is refused", s.Run(ctx, gone) != nil, true)
	equal(t, "containers after that", len(must(s.Labelled(ctx, s.labels))(t)), 0)
}

func (s basic) nothingLeft() {
	s.t.Helper()
	equal(s.t, "containers left", len(must(s.Labelled(ctx, s.labels))(s.t)), 0)
	equal(s.t, "volumes left", len(must(s.ListVolumes(ctx, s.labels))(s.t)), 0)
	equal(s.t, "images left", len(must(s.ListImages(ctx, s.labels))(s.t)), 0)
}

func capsAtEachStart(s basic) {
	spec := s.spec()
	for _, spec.Caps = range []link.Caps{{CPUs: 1, Memory: 256 << 20}, {CPUs: 0.5, Memory: 512 << 20}} {
		shown := s.run(spec).caps
		equal(s.t, "the caps hold", shown.CPUs == spec.Caps.CPUs && shown.Memory == spec.Caps.Memory, !s.info.IgnoresCaps)
		check(s.t, s.Stop(ctx, spec.Name))
	}
}

func commit(s basic) {
	t, ref, spec := s.t, s.loader.ImageRef(launch.NewID()), s.spec()
	spec.Keep, spec.ToCommit = false, true
	must(s.run(spec).Script(ctx, link.Run{Argv: []string{"sh", "-c", "echo kept > /installed"}, Root: true}, io.Discard))(t)
	check(t, s.Stop(ctx, spec.Name))
	check(t, must(engine.As[engine.Committer](s.Engine))(t).Commit(ctx, spec.Name, ref))
	check(t, s.Remove(ctx, spec.Name))

	next := s.spec()
	next.Image = must(s.ImageID(ctx, ref))(t)
	equal(t, "a file of the image", s.run(next).sh("cat /installed"), "kept")
	check(t, s.Remove(ctx, next.Name))
	check(t, s.RemoveImage(ctx, ref))
	s.nothingLeft()
}

func pauseAndCaps(s subject) {
	t, shared := s.t, s.folder("/shared")
	spec := s.spec(shared)
	spec.Caps = link.Caps{CPUs: 1, Memory: 256 << 20, Pids: 200}
	// An engine that says that it cannot cap must not show a cap either.
	shows := func(when string, g guest) {
		t.Helper()
		if s.info.IgnoresCaps {
			equal(t, "all caps hold "+when, g.caps == spec.Caps, false)
		} else {
			equal(t, "caps "+when, g.caps, spec.Caps)
		}
	}
	shows("at first", s.run(spec))
	spec.Caps = link.Caps{CPUs: 0.5, Memory: 512 << 20, Pids: 300}
	check(t, s.Resize(ctx, spec.Name, spec.Caps))
	g := s.connect(spec)
	shows("after a live change", g)

	ticks := func() int {
		content, _ := os.ReadFile(filepath.Join(shared.Source, "ticks"))
		return len(content)
	}
	defer must(g.Start(link.OpRun, link.Run{Argv: []string{"sh", "-c", "while echo >> /shared/ticks; do sleep 0.02; done"}}))(t).Close()
	eventually(t, "the first tick", func() bool { return ticks() > 0 })
	for range 2 {
		check(t, s.Pause(ctx, spec.Name))
	}
	equal(t, "paused", must(s.Paused(ctx, spec.Name))(t), true)
	equal(t, "a paused one runs", must(s.Running(ctx, spec.Name))(t), true)
	before := ticks()
	time.Sleep(200 * time.Millisecond)
	equal(t, "ticks while paused", ticks(), before)
	for range 2 {
		check(t, s.Resume(ctx, spec.Name))
	}
	eventually(t, "the same process to go on", func() bool { return ticks() > before })

	check(t, s.Pause(ctx, spec.Name))
	check(t, s.Run(ctx, spec))
	equal(t, "paused after Run", must(s.Paused(ctx, spec.Name))(t), false)
	check(t, s.Pause(ctx, spec.Name))
	check(t, s.Stop(ctx, spec.Name))
	equal(t, "it runs after Stop", must(s.Running(ctx, spec.Name))(t), false)
	equal(t, "paused after Stop", must(s.Paused(ctx, spec.Name))(t), false)
	equal(t, "a stopped one refuses to pause", s.Pause(ctx, spec.Name) != nil, true)

	spec.Caps.Memory = 128 << 20
	shows("after a restart", s.run(spec))
	check(t, s.Pause(ctx, spec.Name))
	check(t, s.Remove(ctx, spec.Name))
	s.nothingLeft()
}

func mounter(s subject) {
	t, shared := s.t, s.folder("/shared")
	spec := s.spec(shared)
	bootFolder, empty := spec.Mounts[0], s.loader.ImageRef("empty")
	check(t, os.WriteFile(filepath.Join(bootFolder.Source, link.MaskFile), nil, 0o644))
	check(t, os.WriteFile(filepath.Join(shared.Source, ".env"), []byte("made-up"), 0o644))
	check(t, s.Import(ctx, bytes.NewReader(make([]byte, 1024)), empty, nil))
	g := s.run(spec)
	equal(t, "before the mask", g.sh("cat /shared/.env"), "made-up")

	of := engine.Spec{Name: spec.Name, Image: empty, Labels: s.labels, Mounts: []engine.Mount{bootFolder}}
	stream := must(s.Mounter(ctx, of))(t)
	var failures []link.MountFailure
	check(t, json.NewEncoder(stream).Encode([]link.Mount{{Folder: "/shared", Path: []byte(".env")}}))
	check(t, json.NewDecoder(stream).Decode(&failures))
	equal(t, "failures", len(failures), 0)
	equal(t, "under the mask", g.sh("cat /shared/.env"), "")
	check(t, stream.Close())
	check(t, os.Remove(filepath.Join(shared.Source, ".env")))
	check(t, os.WriteFile(filepath.Join(shared.Source, ".env"), []byte("made-up"), 0o644))
	eventually(t, "the mounter to work on alone", func() bool { return g.sh("cat /shared/.env") == "" })
	check(t, os.WriteFile(filepath.Join(bootFolder.Source, link.MounterFile), []byte("another service"), 0o644))
	eventually(t, "the mounter to make way for another", func() bool { return len(must(s.Labelled(ctx, s.labels))(t)) == 1 })

	defer must(s.Mounter(ctx, of))(t).Close()
	check(t, s.Stop(ctx, spec.Name))
	eventually(t, "the mounter to end with its sandbox", func() bool { return len(must(s.Labelled(ctx, s.labels))(t)) == 1 })
	_, err := s.Mounter(ctx, of)
	equal(t, "a stopped container has no mounter", err != nil, true)
}
