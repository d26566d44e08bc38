//go:build unix

package dockerfile

import (
	"archive/tar"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheTargetsStagesAreFollowedToTheirImage(t *testing.T) {
	const text = "ARG V=20\r\nFROM golang AS other\r\nCOPY --from=x / /\r\nFROM node:${V}-$TARGETARCH AS Base\r\nARG V\r\n" +
		"ENV PATH=/opt/$V:$PATH A=\"b c\"\r\nEXPOSE 80\r\nFROM base AS dev\r\nENV B=${V:-gone}$A\r\nCMD [\"x\"]\r\nFROM dev\r\nENV LATE=1\r\n"
	file, err := Parse(text, "dev", "arm64", map[string]string{"V": "22"})
	if err != nil {
		t.Fatal(err)
	}
	_, env, err := file.Steps(map[string]string{"PATH": "/bin"}, nil)
	want := map[string]string{"PATH": "/opt/22:/bin", "A": "b c", "B": "goneb c"}
	if err != nil || file.Image != "docker.io/library/node:22-arm64" || !reflect.DeepEqual(env, want) ||
		strings.Join(file.Unused, " ") != "CMD EXPOSE" {
		t.Errorf("%+v sets %v, %v", file, env, err)
	}
}

func TestWhatCannotBeBuiltNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"FROM a\nRUNN x":                                  "line 2",
		"FROM a\n\nCOPY --from=b /x /y":                   "line 3: COPY --from",
		"FROM a\nADD https://example.com/x /x":            "line 2: ADD",
		"FROM a\nRUN --mount=type=secret,id=x id":         "line 2: RUN --mount=type=secret",
		"FROM dir:/etc":                                   "not the name of an image",
		"ARG A":                                           "no stage",
		"ARG A=xx\n" + strings.Repeat("ARG A=$A$A\n", 99): "too long",
	} {
		if _, err := Parse(text, "", "amd64", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: %v lacks %q", text, err, want)
		}
	}
}

func TestOnlyWhatTheSandboxMayReadIsCopied(t *testing.T) {
	parent := t.TempDir()
	folder := filepath.Join(parent, "project")
	err := os.MkdirAll(filepath.Join(folder, ".git"), 0o755)
	for name, content := range map[string]string{
		"../outside": "", "a.txt": "a", "b.log": "", ".env": "", ".git/config": "", ".dockerignore": "\uFEFF*.log\r\n.dockerignore\r\n",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	err = errors.Join(err, os.Symlink("../outside", filepath.Join(folder, "out")), os.Symlink(".env", filepath.Join(folder, "settings")))
	root, noRoot := os.OpenRoot(folder)
	if err := errors.Join(err, noRoot); err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	for source, want := range map[string]string{
		".": "1 1/a.txt:a 1/out: 1/settings:", "*.txt": "1/a.txt:a", "../outside": "not in the shared folder", "out": "not in the shared folder",
		"settings": "holds keys", "b.log": "is ignored", ".git/config": "is not copied",
	} {
		var packed bytes.Buffer
		keptOut := func(name string) bool { return name == ".env" }
		context, err := NewContext(Source{Root: root, Dir: ".", Dockerfile: "D", KeptOut: keptOut}, &packed)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := context.add(source); err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v lacks %q", source, err, want)
			}
			continue
		}
		var got []string
		for archive := tar.NewReader(&packed); ; {
			header, err := archive.Next()
			if err != nil {
				break
			}
			var content bytes.Buffer
			if _, _ = content.ReadFrom(archive); header.Typeflag != tar.TypeDir {
				header.Name += ":"
			}
			got = append(got, header.Name+content.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
