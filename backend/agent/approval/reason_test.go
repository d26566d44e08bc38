package approval

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestAReasonsLimitCountsCharacters(t *testing.T) {
	r := newRig(t)
	id, done := r.ask(t.Context(), command("shop", api.ApprovalAlways, "ls"))
	longest := strings.Repeat("日", maxReason)
	if _, err := r.Answer(id, api.Answer{Verdict: api.Deny, Reason: longest + "!"}, "cli"); !api.HasCode(err, api.CodeTooLarge) {
		t.Fatalf("one too many: %v", err)
	}
	must(r.Answer(id, api.Answer{Verdict: api.Deny, Reason: longest}, "cli"))
	if got := <-done; !strings.Contains(got.Reason, longest) {
		t.Errorf("the agent got %d bytes of the reason", len(got.Reason))
	}
}
