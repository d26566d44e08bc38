package setupcache

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"paddock/backend/internal/bounded"
	"paddock/backend/internal/subpath"
	"paddock/backend/text/lazyregexp"
)

// selfContained are packages whose install scripts only fetch, build or check their own programs, or print a notice.
var selfContained = strings.Fields("esbuild fsevents sharp core-js core-js-pure unrs-resolver better-sqlite3 bcrypt bufferutil " +
	"utf-8-validate @swc/core @parcel/watcher @tailwindcss/oxide")

var packageTop = lazyregexp.New(`/node_modules/((@[^/]+/)?[^/]+)/[^/]+$`)

// inspect reads an archive as it arrives; the computer never unpacks one. It fails if the result cannot serve another task.
// With fromManifests, nothing in it suggests that the set-up has read or written the project's own files.
func inspect(from io.Reader, workdir, branch string) (fromManifests bool, err error) {
	fromManifests = true
	named, buffer := &finder{word: []byte(branch)}, make([]byte, 64<<10)
	for archive := tar.NewReader(from); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return fromManifests, nil
		} else if err != nil {
			return false, err
		}
		inProject, _ := strings.CutPrefix(header.Name, workdir+"/")
		setting := slices.ContainsFunc(gitSettings, func(top string) bool { return subpath.Slash.Within(top, inProject) })
		if strings.HasPrefix(inProject, ".git/") && !setting && header.Typeflag != tar.TypeDir {
			return false, fmt.Errorf("it changed %.200s, which belongs to this task's repository", inProject)
		}
		if inProject != header.Name && !strings.Contains("/"+inProject+"/", "/node_modules/") {
			fromManifests = false
		}
		content := io.TeeReader(archive, named)
		if fromManifests && runsScripts(header.Name, content) {
			fromManifests = false
		}
		if _, err := io.CopyBuffer(named, struct{ io.Reader }{archive}, buffer); err != nil {
			return false, err
		}
		if named.tail = nil; named.found {
			return false, fmt.Errorf("it wrote the name of this task's branch into %.200s", inProject)
		}
	}
}

// runsScripts reports whether a file has its package run a script when it is installed. Prisma's, for one, reads the project's schema.
func runsScripts(name string, content io.Reader) bool {
	file := path.Base(name)
	if file != "package.json" && file != "binding.gyp" {
		return false
	}
	if found := packageTop().FindStringSubmatch(name); found == nil || slices.Contains(selfContained, found[1]) {
		return false
	}
	text, err := bounded.ReadAll(content, maxManifest)
	p, ok := readPackage(text)
	return file == "binding.gyp" || err != nil || !ok || p.has("preinstall", "install", "postinstall")
}

// finder looks for a word in all that is written to it.
type finder struct {
	word, tail []byte
	found      bool
}

func (f *finder) Write(data []byte) (int, error) {
	size := len(f.word)
	f.tail = append(f.tail, data[:min(len(data), size)]...)
	f.found = f.found || bytes.Contains(f.tail, f.word) || bytes.Contains(data, f.word)
	if len(data) > size {
		f.tail = append(f.tail[:0], data[len(data)-size:]...)
	}
	f.tail = f.tail[max(len(f.tail)-size, 0):]
	return len(data), nil
}
