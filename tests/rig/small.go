package rig

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// SmallRootFS is a gzipped file system of this computer's sh and a few tools, for tests that start many containers.
func SmallRootFS() ([]byte, error) {
	files := map[string]string{} // inside → here
	for _, name := range strings.Fields("sh cat head ls mkdir rm rmdir sleep id") {
		program, err := exec.LookPath(name)
		if err != nil {
			return nil, err
		}
		linked, err := output(exec.Command("ldd", program), nil)
		if err != nil {
			return nil, err
		}
		files["bin/"+name] = program
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(linked, -1) {
			files[library[1:]] = library
		}
	}
	var layer bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&layer, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(zipped)
	err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777})
	for name, source := range files {
		content, readErr := os.ReadFile(source)
		headerErr := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))})
		_, writeErr := archive.Write(content)
		err = errors.Join(err, readErr, headerErr, writeErr)
	}
	err = errors.Join(err, archive.Close(), zipped.Close())
	return layer.Bytes(), err
}

// StartSmallRegistry is StartRegistry for an image of SmallRootFS and one more layer.
func StartSmallRegistry() (*Registry, error) {
	return startRegistry("small-registry", func(client *http.Client) error {
		rootfs, err := SmallRootFS()
		if err != nil {
			return err
		}
		return push(client, nil, rootfs, padding(2<<20))
	})
}
