package relay

import (
	"fmt"
	"sync"

	"paddock/backend/link"
)

var tooManyRequests = fmt.Sprintf("Paddock carries %d requests of a sandbox at once. Send fewer at a time.", link.MaxConnections)

// requestCounts counts each sandbox's requests. The link bounds its connections, but over
// HTTP/2 each of those carries hundreds of requests, and each request may take a socket outside.
type requestCounts struct {
	mu     sync.Mutex // guards counts
	counts map[string]int
}

func (u *requestCounts) begin(sandbox string) (done func(), room bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.counts[sandbox] >= link.MaxConnections {
		return nil, false
	}
	if u.counts == nil {
		u.counts = map[string]int{}
	}
	u.counts[sandbox]++
	return func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.counts[sandbox]--; u.counts[sandbox] == 0 {
			delete(u.counts, sandbox)
		}
	}, true
}
