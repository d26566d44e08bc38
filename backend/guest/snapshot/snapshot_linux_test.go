package snapshot

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func shell(t *testing.T, folder, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, said)
	}
	return string(said)
}

// later runs when it is first read, which is between the two looks.
type later func() io.Reader

func (l later) Read(into []byte) (int, error) { return l().Read(into) }

func TestUnpackingRepeatsEveryKindOfChange(t *testing.T) {
	const (
		before = "chmod -R u+w .; rm -rf ./*; mkdir -p gone/deep folder mode; touch gone/deep/a file folder/a; echo old > edited; " +
			"echo same > same; touch -d 2020-01-01 edited same"
		setUp = `rm -r gone file folder; mkdir -p file new/closed cache/x; echo in > file/in; echo now > folder; chmod 700 mode
			echo new > edited; touch -d 2020-01-01 edited; echo run > new/closed/tool; chmod 4750 new/closed/tool; chmod 555 new/closed
			ln -s ../same new/link; ln same new/twin; seq 100000 > "new/$(printf %0200d 7) é"; echo a > cache/x/a; touch left.1`
		list = `find . ! -name 'left.*' -printf '%p %y %m %l\n' | sort; find . -type f ! -name 'left.*' -printf '%Ts ' -exec cksum {} \; | sort`
	)
	top, archive := t.TempDir(), filepath.Join(t.TempDir(), "archive")
	defer shell(t, top, "chmod -R u+w .")
	shell(t, top, before)
	var recorded bytes.Buffer
	err := record(top, later(func() io.Reader {
		shell(t, top, setUp)
		return strings.NewReader(`["` + top + `/left.*"]`)
	}), &recorded, nil, func() error { return nil })
	if err != nil || os.WriteFile(archive, recorded.Bytes()[1:], 0o600) != nil {
		t.Fatal(err)
	}
	want := shell(t, top, list)

	shell(t, top, before)
	if err := unpack(archive, nil); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, top, "test ! -e left.1; "+list); got != want {
		t.Errorf("unpacked:\n%s\nset up:\n%s", got, want)
	}

	shell(t, top, before)
	if err := unpack(archive, []string{top + "/cache/x/"}); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, top, "cat cache/x/a edited; test ! -e new"); got != "a\nold\n" {
		t.Errorf("with a prefix: %q", got)
	}

	if err := os.Truncate(archive, int64(recorded.Len()/2)); err != nil || unpack(archive, nil) == nil {
		t.Error("half an archive passed for a whole one", err)
	}
}

func TestLayersAreUnpackedInOrderAndHoldAFileWithTwoNamesOnce(t *testing.T) {
	top := t.TempDir()
	var layers bytes.Buffer
	for _, step := range []string{"seq 100000 > program; ln program twin; touch draft", "rm draft"} {
		var recorded bytes.Buffer
		err := record(top, later(func() io.Reader {
			shell(t, top, step)
			return strings.NewReader("[]")
		}), &recorded, firstNames{}, func() error { return nil })
		packed := gzip.NewWriter(&layers)
		if _, _ = packed.Write(recorded.Bytes()[1:]); err != nil || packed.Close() != nil {
			t.Fatal(err)
		}
	}
	shell(t, top, "rm ./*")
	if err := receive(t.TempDir(), &layers); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, top, "echo * $(stat -c %h twin) $(tail -n 1 twin)"); got != "program twin 2 100000\n" {
		t.Errorf("unpacked: %q", got)
	}
}
