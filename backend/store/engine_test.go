package store

import (
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

func TestASandboxFromBeforeTheChoiceStaysOnPodman(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "paddock.db"))
	for stored, want := range map[string]string{
		"": "podman podman", "unix:///p.sock": "podman unix:///p.sock", "docker+unix:///d.sock": "docker docker+unix:///d.sock",
	} {
		must(0, s.SaveSandbox(Sandbox{Name: "shop", Isolation: api.Container, Arch: "amd64", Endpoint: stored}))
		read := must(s.Sandboxes())[0]
		if got := string(read.Engine()) + " " + read.Endpoint; got != want {
			t.Errorf("%q: got %s, want %s", stored, got, want)
		}
	}
}
