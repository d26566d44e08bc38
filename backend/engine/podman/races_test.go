package podman

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestACallIsRepeatedOnlyAfterAnotherGotInTheWay(t *testing.T) {
	for failure, want := range map[string][]string{
		`creating image "d68f": layer not known`:   {"archive", "archive"},
		"keep-id requires additional UIDs or GIDs": {"archive", "archive"},
		"no space left on device":                  {"archive"},
	} {
		var sent []string
		err := despiteRaces(strings.NewReader("archive"), func(input io.Reader) error {
			content, _ := io.ReadAll(input)
			if sent = append(sent, string(content)); len(sent) == 1 {
				return errors.New(failure)
			}
			return nil
		})
		if !slices.Equal(sent, want) || (err == nil) != (len(want) == 2) {
			t.Errorf("after %q: sent %q, and got %v", failure, sent, err)
		}
	}
}
