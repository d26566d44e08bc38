package stress

import (
	"fmt"
	"maps"
	"testing"

	"paddock/backend/link"
)

func TestATurnsEndIsThatOfItsOwnAgentsCommandsAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	guest := <-s.takeOver("agents")
	const finishes, isCut, goesOn, isCutLater = 1, 2, 3, 4
	for _, agent := range []int{finishes, isCut, goesOn, isCutLater} {
		var ruling link.Ruling
		gate := link.Gate{Command: "true", Cwd: fmt.Sprint("/", agent), Call: fmt.Sprint("call", agent), Agent: agent}
		if s.check(guest.Call(s.soon(), link.OpGate, gate, &ruling)); !ruling.Allow {
			s.Fatal(ruling.Reason)
		}
	}
	for _, end := range []link.Turn{{Agent: finishes}, {Agent: isCut, Cut: true}, {Agent: isCutLater, Cut: true}} {
		end.Event = link.TurnEnds
		s.check(guest.Call(s.soon(), link.OpTurn, end, nil))
	}
	entries, err := s.service.Activity(s.soon(), "agents", "true", 10)
	s.check(err)
	interrupted := map[string]bool{}
	for _, entry := range entries {
		interrupted[entry.Cwd] = entry.Interrupted
	}
	if want := map[string]bool{"/1": false, "/2": true, "/3": false, "/4": true}; !maps.Equal(interrupted, want) {
		s.Errorf("interrupted: %v, want %v", interrupted, want)
	}
}
