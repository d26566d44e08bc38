package approval

import "paddock/backend/api"

// Admit logs a request that needs no decision, and returns its entry.
func (q *Queue) Admit(request Request) (int64, error) {
	return q.log(request, resolution{outcome: api.Allowed})
}
