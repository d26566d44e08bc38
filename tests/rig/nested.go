package rig

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"paddock/assets/addons"
)

// DockerRootFS is a tar of a bare Debian 13 in which Paddock's own script has installed Docker.
func DockerRootFS() (string, error) {
	script, err := addons.Files.ReadFile("docker.sh")
	if err != nil {
		return "", err
	}
	return cached(fmt.Sprintf("docker-%.4x.tar", sha256.Sum256(script)), func(path string) error {
		fmt.Fprintln(os.Stderr, "Building the image with Docker in it. It is cached afterwards.")
		build := exec.Command("mmdebstrap", "--variant=apt", "--format=tar", "--include=sudo,busybox",
			"--dpkgopt=path-exclude=/usr/share/doc/*", "--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*",
			`--customize-hook=env -u APT_CONFIG -u TMPDIR chroot "$1" sh -c "$SCRIPT"`, "trixie", path)
		build.Env = append(os.Environ(), "TMPDIR=/var/tmp", "SCRIPT="+string(script))
		_, err := output(build, nil)
		return errors.Join(err, os.Chmod(path, 0o644))
	})
}

// StartBusyboxRegistry is StartRegistry for an image of Debian's BusyBox, which has a web server and a client.
func StartBusyboxRegistry() (*Registry, error) {
	return startRegistry("busybox-images", func(client *http.Client) error {
		unpacked, err := unpack("busybox-package", "busybox-static")
		if err != nil {
			return err
		}
		program, err := os.ReadFile(filepath.Join(unpacked, "bin/busybox"))
		if err != nil {
			program, err = os.ReadFile(filepath.Join(unpacked, "usr/bin/busybox"))
		}
		var layer bytes.Buffer
		zipped := gzip.NewWriter(&layer)
		archive := tar.NewWriter(zipped)
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "bin/", Mode: 0o755}),
			archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/sh", Linkname: "busybox"}),
			archive.WriteHeader(&tar.Header{Name: "bin/busybox", Mode: 0o755, Size: int64(len(program))}))
		_, writeErr := archive.Write(program)
		if err = errors.Join(err, writeErr, archive.Close(), zipped.Close()); err != nil {
			return err
		}
		return push(client, nil, layer.Bytes())
	})
}
