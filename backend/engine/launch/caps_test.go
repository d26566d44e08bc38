package launch

import (
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestOnlyACapReadBackIsEnforced(t *testing.T) {
	asked := link.Caps{CPUs: 1.5, Memory: 1<<30 + 1, Pids: 256}
	for shown, want := range map[link.Caps]bool{
		{CPUs: 1.5, Memory: 1 << 30, Pids: 256}: true, {CPUs: 2, Memory: 2 << 30, Pids: 257}: false, {}: false,
	} {
		limits := CompareCaps(asked, shown, "why")
		for _, limit := range []api.Limit{limits.CPUs, limits.Memory, limits.Pids} {
			if (limit.Held == api.Enforced) != want || (limit.Reason == "") != want {
				t.Errorf("%+v: got %+v", shown, limit)
			}
		}
	}
	if got := CompareCaps(link.Caps{}, link.Caps{}, "why"); got.Pids.Held != api.NotHeld || got.Disk.Held != api.NotHeld {
		t.Errorf("with no caps: %+v", got)
	}
}

func TestMemoryWithUncappedSwapIsNotEnforced(t *testing.T) {
	asked := link.Caps{CPUs: 1, Memory: 1 << 30}
	got := CompareCaps(asked, link.Caps{CPUs: 1, Memory: 1 << 30, SwapUncapped: true}, "why")
	if got.CPUs.Held != api.Enforced || got.Memory.Held != api.NotHeld || got.Memory.Reason != swapUncapped {
		t.Errorf("got %+v", got)
	}
}

func TestAGuestAloneMakesNoCapEnforced(t *testing.T) {
	asked := link.Caps{CPUs: 1, Memory: 1 << 30, Pids: 64}
	said := CompareCaps(asked, link.Caps{CPUs: 1, Memory: 1 << 30}, "guest")
	got := ConfirmCaps(said, CompareCaps(asked, link.Caps{CPUs: 1, Pids: 64}, "witness"))
	if got.CPUs.Held != api.Enforced || got.Memory.Held != api.NotHeld || got.Memory.Reason != "witness" || got.Pids.Held != api.NotHeld {
		t.Errorf("got %+v", got)
	}
}
