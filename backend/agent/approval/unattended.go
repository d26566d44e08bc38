package approval

import (
	"strings"

	"paddock/backend/api"
)

// denyUnattended denies a request that nobody would answer, and reports whether it did.
func (q *Queue) denyUnattended(w *waiting) bool {
	if q.Unattended == nil || w.request.Stays || !q.Unattended(w.request.Sandbox) {
		return false
	}
	told := "Paddock denied this: it needs an approval, and this sandbox is unattended, so nobody can give one. " + w.card.Reason
	return q.resolve(w, resolution{
		outcome: api.Denied, by: api.UnattendedMode, reason: w.card.Reason, unasked: true,
		told: strings.TrimSpace(told) + " " + api.UnattendedAdvice,
	})
}
