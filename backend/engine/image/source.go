package image

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/share"
	"paddock/backend/internal/filetype"
)

// debianPackages go into a base that is built on this computer, with the everyday ones. Debian 13 is
// the first whose Node is new enough for the agents.
const debianPackages = "nodejs,npm,git,curl,ca-certificates,sudo,procps,less"

// source is one way to a base image.
type source struct {
	title, ref string
	fetch      func(context.Context, engine.Engine, *job) error
}

func (m *Manager) source(request api.SetUpImage) (source, error) {
	own := m.Loader.ImageRef("base")
	switch request.Source {
	case api.FromFile:
		file := share.Expand(request.File)
		if info, err := os.Stat(file); err != nil || !filetype.IsRegular(info) || !filepath.IsAbs(file) {
			return source{}, api.Errorf(api.CodeInvalid, "There is no image file at %.200q.", file).
				Then("Give the full path of one made with `podman save` or `docker save`.")
		}
		return source{"Import " + filepath.Base(file), own, func(ctx context.Context, eng engine.Engine, _ *job) error {
			return m.importFile(ctx, eng, file, own)
		}}, nil
	case api.FromDebian:
		if _, err := exec.LookPath("mmdebstrap"); err != nil || runtime.GOOS != "linux" {
			return source{}, api.Errorf(api.CodeUnavailable, "Building an image needs Linux with mmdebstrap.").
				Then("Install it with `sudo apt-get install mmdebstrap debian-archive-keyring`.")
		}
		return source{"Build a base from Debian packages", own, func(ctx context.Context, eng engine.Engine, j *job) error {
			return m.buildDebian(ctx, eng, own, j)
		}}, nil
	}
	settings, err := m.Store.Settings()
	if err != nil {
		return source{}, err
	}
	ref := cmp.Or(strings.TrimSpace(request.Ref), settings.BaseImage)
	return source{"Download " + ref, ref, func(ctx context.Context, eng engine.Engine, j *job) error {
		if id, err := eng.ImageID(ctx, ref); id != "" || err != nil {
			return err
		}
		if err := m.checkPullable(ref); err != nil {
			return err
		}
		return m.fetch(ctx, eng, ref, func() error { return pull(ctx, eng, ref, j) })
	}}, checkRef(ref)
}

func (m *Manager) importFile(ctx context.Context, eng engine.Images, name, ref string) error {
	file, err := os.Open(name)
	if err != nil {
		return api.Errorf(api.CodeInvalid, "The image file cannot be read: %v.", err).Then("Check its permissions.")
	}
	defer file.Close()
	rootfs := isRootFS(file)
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if rootfs {
		err = eng.Import(ctx, file, ref, m.Loader.Labels("image"))
	} else {
		err = m.fetch(ctx, eng, ref, func() error { return eng.Load(ctx, file, ref) })
	}
	if api.HasCode(err, api.CodeUnavailable) {
		slog.Warn("an image file was refused", "error", err)
		return api.Errorf(api.CodeInvalid, "%s is not a whole image or root file system, or the disk is full.", name).
			Then("Make the file again with `podman save -o FILE IMAGE`.")
	}
	return err
}

// isRootFS tells a tar of a file system from a saved image by its first names.
func isRootFS(file io.ReadSeeker) bool {
	var content io.Reader = file
	if unzipped, err := gzip.NewReader(file); err == nil {
		content = unzipped
	} else if _, err := file.Seek(0, io.SeekStart); err != nil {
		return false
	}
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if err != nil {
			return false
		}
		switch top, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(header.Name), "/"), "/"); top {
		case "bin", "dev", "etc", "usr":
			return true
		case "manifest.json", "index.json", "oci-layout", "blobs":
			return false
		}
	}
}

func (m *Manager) buildDebian(ctx context.Context, eng engine.Images, ref string, j *job) error {
	// Not /tmp, which is often too small for it.
	const scratch = "/var/tmp"
	rootfs, err := os.CreateTemp(scratch, "paddock-base-*.tar")
	if err != nil {
		return err
	}
	defer os.Remove(rootfs.Name())
	defer rootfs.Close()
	included := append([]string{debianPackages}, everydayPackages()...)
	args := []string{"--variant=minbase", "--format=tar", "--include=" + strings.Join(included, ","), "trixie", "-"}
	if mirrors := strings.Fields(ask(ctx, "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")); len(mirrors) > 0 {
		args = append(args, mirrors[0])
	}
	build := exec.CommandContext(ctx, "mmdebstrap", args...)
	build.Env, build.Stdout, build.Stderr = append(os.Environ(), "TMPDIR="+scratch), rootfs, j
	interruptGroup(build)
	build.WaitDelay = time.Minute
	if err := build.Run(); err != nil {
		return api.Errorf(api.CodeUnavailable, "The base could not be built from Debian packages (%v).", err).
			Then("Read the end of the log. It needs a Debian mirror, and a debian-archive-keyring that knows Debian 13.")
	}
	fmt.Fprintln(j, "Handing the result to the engine")
	return m.importFile(ctx, eng, rootfs.Name(), ref)
}
