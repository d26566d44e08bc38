package home

import (
	"testing"
	"testing/fstest"
)

func TestTheServiceLeavesItsUnitWhereThatShortensNoLife(t *testing.T) {
	const slice = "0::/user.slice/user-1000.slice/"
	for _, c := range []struct {
		cgroup, lingers string
		want            bool
	}{
		{slice + "user@1000.service/app.slice/app-gnome-paddock-2301.scope", "other", true},
		{slice + "user@1000.service/app.slice/app-paddock@autostart.service", "other", true},
		{slice + "session-4.scope", "other", false},
		{slice + "session-4.scope", "me", true},
		{"0::/user.slice/user-1001.slice/user@1001.service/app.slice/vte-spawn-1.scope", "other", false}, // after su
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.cgroup + "\n")}, "var/lib/systemd/linger/" + c.lingers: {}}
		if got := managerLasts(root, 1000, func() string { return "me" }); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if managerLasts(fstest.MapFS{}, 501, func() string { return "me" }) {
		t.Error("a system without cgroups has a systemd")
	}
}
