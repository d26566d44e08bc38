//go:build unix

package launch

import (
	"os/exec"
	"testing"
)

func TestTheZoneIsFoundWhereSystemsKeepIt(t *testing.T) {
	root := t.TempDir()
	prepare := exec.Command("sh", "-ec", `mkdir -p zoneinfo/Asia linked copied; printf TZif-rules | tee copied/localtime >zoneinfo/Asia/Tokyo
		ln -s ../zoneinfo/Asia/Tokyo linked/localtime; echo text >zoneinfo/notes`)
	prepare.Dir = root
	if output, err := prepare.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	t.Setenv("TZDIR", root+"/zoneinfo")
	for asked, want := range map[string]string{"Asia/Tokyo": "TZif-rules", root + "/copied/localtime": "", "../copied/localtime": ""} {
		if got := string(Computer(asked).ZoneRules); got != want {
			t.Errorf("a sandbox with TZ=%s gets %q", asked, got)
		}
	}
	for _, c := range []struct{ variable, etc, want string }{
		{"", "linked", "Asia/Tokyo TZif-rules"},
		{"", "copied", " TZif-rules"},
		{"", "missing", " "},
		{"Asia/Tokyo", "missing", "Asia/Tokyo TZif-rules"},
		{":" + root + "/linked/localtime", "missing", "Asia/Tokyo TZif-rules"},
		{"notes", "linked", " "},
	} {
		if name, rules := readZone(c.variable, root+"/"+c.etc); name+" "+string(rules) != c.want {
			t.Errorf("%+v: got %q, %q", c, name, rules)
		}
	}
}
