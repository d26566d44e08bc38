package store

import (
	"testing"

	"paddock/backend/api"
)

func TestAKernelIsToldOnlyWhereItIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		record Sandbox
		goos   string
		want   api.Kernel
	}{
		"host isolation":        {Sandbox{Isolation: api.Host}, "darwin", api.SharedKernel},
		"no engine yet":         {Sandbox{}, "linux", ""},
		"from a toolbox":        {Sandbox{Arch: "amd64", InVM: true, Kernel: api.SharedKernel}, "linux", api.SharedKernel},
		"an old one":            {Sandbox{Arch: "amd64"}, "linux", api.SharedKernel},
		"an old one, on a Mac":  {Sandbox{Arch: "arm64", InVM: true}, "darwin", api.SeparateKernel},
		"an old one, elsewhere": {Sandbox{Arch: "amd64", InVM: true}, "linux", ""},
	} {
		if got := c.record.KernelOn(c.goos); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
