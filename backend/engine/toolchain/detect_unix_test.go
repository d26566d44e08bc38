//go:build unix

package toolchain

import (
	"os/exec"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestEveryStepIsValidShell(t *testing.T) {
	var script strings.Builder
	for _, tool := range tools {
		for _, pin := range []string{"", "1.2", AtLeast + "1.2"} {
			chain := api.Toolchain{Name: tool.name, Pin: pin}
			script.WriteString(Probe([]api.Toolchain{chain}))
			for _, step := range RecipeFor(chain).Steps {
				script.WriteString(step.Run + "\n")
			}
		}
	}
	check := exec.Command("sh", "-n")
	check.Stdin = strings.NewReader(script.String())
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
