package rig

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Debian 13 with what Paddock's own fallback installs, and the clients and servers that the network tests run.
const fixturePackages = "nodejs,npm,git,curl,ca-certificates,sudo,procps,less," +
	"openssh-client,openssh-server,python3,python3-pip,redis-server"

// cached returns a path in the test cache, which fill makes the first time.
func cached(name string, fill func(path string) error) (string, error) {
	folder := os.Getenv("PADDOCK_TEST_CACHE")
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(cache, "paddock-build")
	}
	path := filepath.Join(folder, fmt.Sprintf("fixture-%.4x", sha256.Sum256([]byte(fixturePackages))), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := errors.Join(os.RemoveAll(path+".part"), fill(path+".part")); err != nil {
		return "", err
	}
	return path, os.Rename(path+".part", path)
}

// RootFS is the fixture image's file system, as a gzipped tar.
func RootFS() (string, error) {
	return cached("rootfs.tar.gz", func(path string) error {
		fmt.Fprintln(os.Stderr, "Building the fixture image with mmdebstrap. It is cached afterwards.")
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		defer file.Close()
		zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
		var log bytes.Buffer
		build := exec.Command("mmdebstrap", "--variant=minbase", "--format=tar", "--include="+fixturePackages,
			"--dpkgopt=path-exclude=/usr/share/doc/*", "--dpkgopt=path-exclude=/usr/share/man/*",
			"--dpkgopt=path-exclude=/usr/share/locale/*", "trixie", "-")
		build.Env, build.Stdout, build.Stderr = append(os.Environ(), "TMPDIR=/var/tmp"), zipped, &log
		if err := build.Run(); err != nil {
			return fmt.Errorf("mmdebstrap: %w\n%s", err, log.String())
		}
		return zipped.Close()
	})
}

// padding is a layer of one file that does not compress, so that there is more than one to download.
func padding(size int) []byte {
	var layer bytes.Buffer
	zipped := gzip.NewWriter(&layer)
	archive := tar.NewWriter(zipped)
	// Writes to memory do not fail.
	_ = archive.WriteHeader(&tar.Header{Name: "padding", Mode: 0o644, Size: int64(size)})
	_, _ = io.CopyN(archive, rand.NewChaCha8([32]byte{}), int64(size))
	_ = errors.Join(archive.Close(), zipped.Close())
	return layer.Bytes()
}
