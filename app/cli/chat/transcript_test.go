package chat

import (
	"testing"

	"paddock/backend/api"
)

func TestTheChatAsksOnlyAboutItsOwnCalls(t *testing.T) {
	shown := &transcript{conversation: api.Conversation{ID: "mine"}, items: []api.ChatItem{
		{Seq: 0, Call: api.ChatCall{State: api.CallWaiting}}, {Seq: 1, Call: api.ChatCall{State: api.CallQueued}},
	}}
	for name, c := range map[string]struct {
		request api.Approval
		want    bool
	}{
		"its command":             {api.Approval{Kind: api.KindCommand, Call: &api.CallRef{Conversation: "mine"}}, true},
		"its next command":        {api.Approval{Kind: api.KindCommand, Call: &api.CallRef{Conversation: "mine", Seq: 1}}, false},
		"another conversation's":  {api.Approval{Kind: api.KindCommand, Call: &api.CallRef{Conversation: "other"}}, false},
		"another agent's command": {api.Approval{Kind: api.KindCommand}, false},
		"a host":                  {api.Approval{Kind: api.KindNetwork}, true},
	} {
		if got := shown.hasReached(c.request); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
