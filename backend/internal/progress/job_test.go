package progress

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestJobEndsInItsRunningStep(t *testing.T) {
	for _, state := range []string{"failed", "cancelled"} {
		ctx, cancel := context.WithCancel(t.Context())
		j := New("", []string{"a", "b", "c"}, cancel, func() {})
		j.Advance()
		j.Advance()
		if state == "cancelled" {
			cancel()
		}
		j.Finish(ctx, errors.New("cut off"))
		if got := j.Snapshot(); fmt.Sprint(got.Steps) != "[{a done} {b "+state+"} {c waiting}]" ||
			string(got.State) != state || (got.Error != nil) != (state == "failed") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestJobKeepsTheEndOfItsLog(t *testing.T) {
	j := New("", nil, nil, func() {})
	fmt.Fprint(j, strings.Repeat("é", keptLog), "end")
	got := j.Snapshot()
	if len(got.Log) > keptLog || !utf8.ValidString(got.Log) || !strings.HasSuffix(got.Log, "éend") || got.LogBytes != 2*keptLog+3 {
		t.Errorf("kept %d of %d bytes", len(got.Log), got.LogBytes)
	}
}
