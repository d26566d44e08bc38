package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func TestRootFSIsToldFromASavedImage(t *testing.T) {
	for names, want := range map[string]bool{
		"./ ./bin": true, ".dockerenv /usr/x": true, "0a1b/layer.tar manifest.json": false, "blobs/x etc": false, "notes": false,
	} {
		var plain, packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		archive := tar.NewWriter(io.MultiWriter(&plain, zip))
		for name := range strings.FieldsSeq(names) {
			if err := archive.WriteHeader(&tar.Header{Name: name}); err != nil {
				t.Fatal(err)
			}
		}
		archive.Close()
		zip.Close()
		if isRootFS(bytes.NewReader(plain.Bytes())) != want || isRootFS(bytes.NewReader(packed.Bytes())) != want {
			t.Errorf("%s: want %t", names, want)
		}
	}
}
