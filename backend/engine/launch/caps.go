package launch

import (
	"math"

	"paddock/backend/api"
	"paddock/backend/link"
)

const swapUncapped = "The kernel caps the memory but not the swap, so programs can take more than this. " +
	"Boot with the kernel option `swapaccount=1`, or turn swap off."

// CompareCaps compares the caps that were asked for with those read back inside.
func CompareCaps(asked, shown link.Caps, why string) api.Limits {
	compare := func(asked, shown, slack float64) api.Limit {
		if asked > 0 && shown > 0 && math.Abs(asked-shown) <= slack {
			return api.Limit{Value: asked, Held: api.Enforced}
		}
		return api.Limit{Value: asked, Held: api.NotHeld, Reason: why}
	}
	limits := api.Limits{
		CPUs:   compare(asked.CPUs, shown.CPUs, 0.001),
		Memory: compare(float64(asked.Memory), float64(shown.Memory), 64<<10), // the kernel rounds to a page
		Pids:   compare(float64(asked.Pids), float64(shown.Pids), 0),
		Disk:   api.Limit{Held: api.NotHeld, Reason: "It has no disk cap."},
	}
	if limits.Memory.Held == api.Enforced && shown.SwapUncapped {
		limits.Memory.Held, limits.Memory.Reason = api.NotHeld, swapUncapped
	}
	return limits
}

// ConfirmCaps is for what a guest says once the agent has had the chance to control it:
// a cap stays enforced only if a second witness has found it so.
func ConfirmCaps(said, witnessed api.Limits) api.Limits {
	both := func(said *api.Limit, witnessed api.Limit) {
		if said.Held == api.Enforced && witnessed.Held != api.Enforced {
			said.Held, said.Reason = api.NotHeld, witnessed.Reason
		}
	}
	both(&said.CPUs, witnessed.CPUs)
	both(&said.Memory, witnessed.Memory)
	both(&said.Pids, witnessed.Pids)
	return said
}
