package exit

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"paddock/backend/api"
)

func TestStatuses(t *testing.T) {
	broken := errors.New("broken")
	for name, test := range map[string]struct {
		err    error
		parsed bool
		status int
		cause  string
	}{
		"success":                     {nil, true, 0, "<nil>"},
		"help":                        {nil, false, 0, "<nil>"},
		"a failure":                   {broken, true, 1, "broken"},
		"an unknown flag":             {broken, false, 2, "broken"},
		"Ctrl-C":                      {fmt.Errorf("get: %w", context.Canceled), true, 1, "cancelled"},
		"a mistake before a run":      {NeverRan(Usagef("no %s", "agent")), true, 2, "no agent"},
		"a program that succeeds":     {PassOn(0, nil), true, 0, "<nil>"},
		"a program that fails":        {PassOn(7, nil), true, 7, "<nil>"},
		"a program that never starts": {PassOn(0, broken), true, 125, "broken"},
		"a program and Ctrl-C":        {PassOn(0, context.Canceled), true, 130, "<nil>"},
		"a program that may have run": {PassOn(0, api.Errorf(api.CodeLost, "Lost.")), true, 1, "Lost."},
	} {
		if got := For(test.err, test.parsed); got.Status != test.status || got.Error() != test.cause {
			t.Errorf("%s: got %d, %v", name, got.Status, got.Cause)
		}
	}
}
