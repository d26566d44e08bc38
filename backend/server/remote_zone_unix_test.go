//go:build unix

package server

import (
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

func TestASandboxOnARemoteGetsThisComputersZone(t *testing.T) {
	zone := filepath.Join(t.TempDir(), "zoneinfo", "Japan")
	if os.Mkdir(filepath.Dir(zone), 0o755) != nil || os.WriteFile(zone, []byte("TZif"), 0o644) != nil {
		t.Fatal("no zone file")
	}
	t.Setenv("TZ", zone)
	plain, own := api.CreateSandbox{}, api.CreateSandbox{Env: map[string]string{"TZ": "UTC"}}
	keepZone(&plain)
	keepZone(&own)
	if plain.Env["TZ"] != "Japan" || own.Env["TZ"] != "UTC" {
		t.Errorf("got %v and %v", plain.Env, own.Env)
	}
}
