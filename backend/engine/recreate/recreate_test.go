package recreate

import (
	"testing"

	"paddock/backend/engine"
)

// With another fingerprint, every container of an earlier version would be recreated.
func TestTheFingerprintIsAStoredFormat(t *testing.T) {
	got := fingerprint(engine.Spec{Mounts: []engine.Mount{{Source: "/b", Target: "/y", ReadOnly: true}, {Source: "/a", Target: "/x"}}})
	if want := "30c00d92fabe067fd33e2b2e"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
