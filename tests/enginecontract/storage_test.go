package enginecontract

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/tests/rig"
)

func inventory(s subject) {
	const mb = 1 << 20
	t, spec := s.t, s.spec()
	g := s.run(spec)
	g.sh("head -c 3M /dev/zero > ~/home; head -c 20M /dev/zero > /tmp/root")
	sizes := must(s.Sizes(ctx, spec.Name))(t)
	equal(t, "megabytes in the home", sizes.Home/mb, 3)
	equal(t, "megabytes in the root", sizes.Root/mb, 20)

	at := must(s.Locate(ctx, spec.Name))(t)
	equal(t, "its first process is this computer's to see",
		strings.Contains(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", at.First)))(t)), link.GuestPath), true)
	for _, file := range []string{filepath.Join(at.Home, "home"), filepath.Join(at.Root, "tmp/root")} {
		// Either may be closed to an ordinary user.
		if _, err := os.Stat(file); !os.IsPermission(err) {
			check(t, err)
		}
	}

	only := func(objects []engine.Object, err error) engine.Object {
		t.Helper()
		if check(t, err); len(objects) != 1 || objects[0].Created.IsZero() {
			t.Fatalf("want one object with a date, got %+v", objects)
		}
		return objects[0]
	}
	container, volume := only(s.ListContainers(ctx, s.labels)), only(s.ListVolumes(ctx, s.labels))
	equal(t, "the container", fmt.Sprint(container.ID, container.Image), fmt.Sprint(spec.Name, s.image))
	equal(t, "the volume", volume.ID, spec.Name)
	measured := must(s.loader.Measure(ctx, s.Complete, s.info.Arch, []string{at.Root, volume.Path}))(t)
	equal(t, "megabytes by the helper", fmt.Sprint(measured[0]/mb, measured[1]/mb), "20 3")
	equal(t, "a volume in use is refused", s.RemoveVolume(ctx, volume.ID) != nil, true)
	check(t, s.RemoveVolume(ctx, "paddock-contract-missing"))

	// The second container is made from a saved image, on which its snapshot builds.
	spec.Mounts = append(spec.Mounts, s.folder("/another"))
	g = s.run(spec)
	ref, labels := s.loader.ImageRef("snapshot"), s.loader.Labels("a snapshot")
	check(t, s.Snapshot(ctx, spec.Name, ref, labels))
	equal(t, "files after a snapshot", g.files(), "home root")
	check(t, s.Remove(ctx, spec.Name))
	snapshot := only(s.ListImages(ctx, labels))
	equal(t, "its name", strings.Join(snapshot.Names, " "), ref)
	equal(t, "it holds the file", snapshot.Size > 20*mb, true)

	next := s.spec()
	next.Image = snapshot.ID
	equal(t, "files of a container made from it", s.run(next).files(), "root")
	equal(t, "an image in use is refused", s.RemoveImage(ctx, ref) != nil, true)
	check(t, s.Remove(ctx, next.Name))
	for range 2 {
		check(t, s.RemoveImage(ctx, ref))
	}
	equal(t, "the removed image", must(s.ImageID(ctx, snapshot.ID))(t), "")
}

func images(s subject) {
	t, complete := s.t, map[string]bool{}
	for _, news := range s.pulled {
		complete[news.Layer] = news.Complete
	}
	for layer, done := range complete {
		equal(t, "layer "+layer+" ends complete", done, true)
	}
	equal(t, "both layers were reported", len(complete) >= 2, true)
	equal(t, "by its id", must(s.ImageID(ctx, s.image))(t), s.image)

	for ref, want := range map[string]api.Code{
		strings.TrimSuffix(s.ref, "latest") + "missing": api.CodeNoImage, strings.Replace(s.ref, "fixture", "Fixture", 1): api.CodeInvalid,
	} {
		if err := s.Pull(ctx, ref, func(engine.Progress) {}); !api.HasCode(err, want) {
			t.Errorf("pulling %s: got %v, want %s", ref, err, want)
		}
	}
	ref, garbage := s.loader.ImageRef("garbage"), strings.Repeat("no archive ", 200)
	equal(t, "loading garbage fails", api.HasCode(s.Load(ctx, strings.NewReader(garbage), ref), api.CodeUnavailable), true)
	equal(t, "importing garbage fails", api.HasCode(s.Import(ctx, strings.NewReader(garbage), ref, nil), api.CodeUnavailable), true)
	equal(t, "an image of garbage", must(s.ImageID(ctx, ref))(t), "")
}

// deepImage has, for Docker, as many layers as a hundred changes of folders would leave.
func deepImage(s subject) {
	t, ref, spec := s.t, s.loader.ImageRef("deep"), s.spec()
	depth := map[string]int{"Podman": 2, "Docker": 100}[s.info.Name]
	const value = `a "b" $c \d`
	settings := map[string]any{"Env": []string{"ODD=" + value}, "Volumes": map[string]any{"/tmp": struct{}{}}}
	check(t, s.Load(ctx, s.savedImage(depth, settings), ref))
	spec.Image = ref
	s.run(spec).mark()
	spec.Mounts = append(spec.Mounts, s.folder("/another"))
	g := s.run(spec)
	equal(t, "files, with one in the image's volume", g.files(), "home root")
	equal(t, "the image's variable", g.sh(`printf %s "$ODD"`), value)
	equal(t, "the top layer's file", g.sh("ls /layer-"+fmt.Sprint(depth)), "/layer-"+fmt.Sprint(depth))
	check(t, s.Remove(ctx, spec.Name))
	s.nothingLeft()
}

// savedImage is an archive as `docker save` writes it.
func (s subject) savedImage(depth int, settings map[string]any) io.Reader {
	pack := func(files map[string][]byte) []byte {
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			check(s.t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
			must(archive.Write(files[name]))(s.t)
		}
		check(s.t, archive.Close())
		return packed.Bytes()
	}
	layer := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(rig.SmallRootFS())(s.t))))(s.t)))(s.t)
	files := map[string][]byte{}
	var names, digests []string
	var history []struct{}
	for i := range depth {
		name := fmt.Sprintf("%d.tar", i)
		files[name], history = layer, append(history, struct{}{})
		names, digests = append(names, name), append(digests, fmt.Sprintf("sha256:%x", sha256.Sum256(layer)))
		layer = pack(map[string][]byte{fmt.Sprint("layer-", i+2): nil})
	}
	files["config.json"] = must(json.Marshal(map[string]any{
		"os": "linux", "architecture": s.info.Arch, "config": settings, "history": history,
		"rootfs": map[string]any{"type": "layers", "diff_ids": digests},
	}))(s.t)
	files["manifest.json"] = must(json.Marshal([]any{map[string]any{"Config": "config.json", "Layers": names}}))(s.t)
	return bytes.NewReader(pack(files))
}
