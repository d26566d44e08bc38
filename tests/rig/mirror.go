package rig

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
)

// Mirror serves one package, "greeting", to npm under /npm, to pip under /pip and to apt under /apt.
func Mirror() http.Handler {
	const wheel = "greeting-1.0-py3-none-any.whl"
	const control = "Package: greeting\nVersion: 1.0\nArchitecture: all\nMaintainer: Tests\nDescription: A greeting\n"
	deb := ar("debian-binary", "2.0\n", "control.tar.gz", tarball("./control", control), "data.tar.gz",
		tarball("./greeting", "hello from apt\n"))
	mux := http.NewServeMux()
	for path, content := range map[string]string{
		"/npm/greeting.tgz": tarball("package/package.json", `{"name":"greeting","version":"1.0.0"}`, "package/index.js",
			`console.log("hello from npm")`),
		"/pip/greeting/{$}": `<!DOCTYPE html><a href="../` + wheel + `">` + wheel + `</a>`,
		"/apt/greeting.deb": deb,
		"/apt/Packages":     fmt.Sprintf("%sFilename: greeting.deb\nSize: %d\nSHA256: %x\n", control, len(deb), sha256.Sum256([]byte(deb))),
		"/pip/" + wheel: zipped("greeting.py", `print("hello from pip")`, "greeting-1.0.dist-info/RECORD", "",
			"greeting-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
			"greeting-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) })
	}
	mux.HandleFunc("/npm/greeting", func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(w, `{"name":"greeting","dist-tags":{"latest":"1.0.0"},`+
			`"versions":{"1.0.0":{"name":"greeting","version":"1.0.0","dist":{"tarball":"https://%s/npm/greeting.tgz"}}}}`, request.Host)
	})
	return mux
}

// These three take pairs of a name and a content. Writes to memory do not fail.

func tarball(files ...string) string {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for i := 0; i < len(files); i += 2 {
		_ = archive.WriteHeader(&tar.Header{Name: files[i], Mode: 0o644, Size: int64(len(files[i+1]))})
		fmt.Fprint(archive, files[i+1])
	}
	_ = errors.Join(archive.Close(), compressed.Close())
	return packed.String()
}

func zipped(files ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		fmt.Fprint(file, files[i+1])
	}
	_ = archive.Close()
	return packed.String()
}

func ar(files ...string) string {
	packed := "!<arch>\n"
	for i := 0; i < len(files); i += 2 {
		content := files[i+1]
		packed += fmt.Sprintf("%-16s%-12d%-6d%-6d%-8s%-10d`\n%s%s", files[i], 0, 0, 0, "100644", len(content), content, "\n"[:len(content)%2])
	}
	return packed
}
