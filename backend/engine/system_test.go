package engine

import "testing"

func TestAnEngineIsPlacedByItsKernel(t *testing.T) {
	const release, name, memory = "6.12.0", "localhost.localdomain", 16 << 30
	for what, c := range map[string]struct {
		goos           string
		engine         System
		inVM, separate bool
	}{
		"this computer's own":         {"linux", System{Hostname: name, Release: release, Memory: memory}, false, false},
		"memory that was just added":  {"linux", System{Hostname: name, Release: release, Memory: memory + 128<<20}, false, false},
		"outside a toolbox, or WSL's": {"linux", System{Hostname: "other", Release: release, Memory: memory}, true, false},
		"a VM of the same name":       {"linux", System{Hostname: name, Release: "6.15.4", Memory: memory}, true, true},
		"a VM of the same release":    {"linux", System{Hostname: name, Release: release, Memory: memory / 2}, true, true},
		"one that does not tell":      {"linux", System{Hostname: "other"}, true, false},
		"a Mac's":                     {"darwin", System{Hostname: name, Release: release, Memory: memory}, true, true},
	} {
		if inVM, separate := (System{c.goos, name, release, memory}).Compare(c.engine); inVM != c.inVM || separate != c.separate {
			t.Errorf("%s: in a VM %t, a separate kernel %t", what, inVM, separate)
		}
	}
}
