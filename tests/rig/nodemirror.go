package rig

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"runtime"
)

// NodeMirror serves one release in the layout of Node's downloads. Its programs give that version, and are otherwise the image's own.
func NodeMirror(version string) http.Handler {
	name := fmt.Sprintf("node-v%s-linux-%s", version, map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH])
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for program, script := range map[string]string{
		"node": fmt.Sprintf("#!/bin/sh\ncase $1 in -v | --version) echo v%s ;; *) exec /usr/bin/node \"$@\" ;; esac\n", version),
		"npm":  "#!/bin/sh\nexec /usr/bin/npm \"$@\"\n",
	} {
		// Writes to memory do not fail.
		_ = archive.WriteHeader(&tar.Header{Name: name + "/bin/" + program, Mode: 0o755, Size: int64(len(script))})
		fmt.Fprint(archive, script)
	}
	_ = errors.Join(archive.Close(), compressed.Close())
	mux := http.NewServeMux()
	for path, content := range map[string]string{
		"/index.json":                           fmt.Sprintf(`[{"version": "v%s", "files": ["linux-x64", "linux-arm64"]}]`, version),
		"/v" + version + "/" + name + ".tar.gz": packed.String(),
		"/v" + version + "/SHASUMS256.txt":      fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(packed.Bytes()), name),
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) })
	}
	return mux
}
