package service

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/gofrs/flock"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/internal/process"
)

// lock makes this the installation's one service. It waits for one that is on its way out, and ends one of an older version,
// or one that was started on demand if this one is to listen for devices.
func lock(ctx context.Context, h home.Home, release home.Release, listens bool) (unlock func(), err error) {
	file := flock.New(h.Lock("service"))
	dismissed := 0
	for deadline := time.Now().Add(50 * time.Second); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if locked, err := file.TryLock(); locked || err != nil {
			return func() { _ = file.Close() }, err
		}
		// Asked again each time: a window may revive the older one before this has the lock.
		running, err := askService(ctx, h)
		if err != nil || running.PID == dismissed {
			continue
		}
		same := running.Version == release.Version
		if same && (!listens || running.Listen != "") || !same && !release.Supersedes(h.Incumbent().Release) {
			break
		}
		slog.Info("taking over", "from", running.Version)
		dismissed = running.PID
		process.Terminate(running.PID) // which leaves its sandboxes running, as a quit would not
	}
	return nil, api.Errorf(api.CodeConflict, "Paddock's service is running already.").Then("Use it as it is, or end it with `paddock quit`.")
}

func askService(ctx context.Context, h home.Home) (api.Service, error) {
	caller := &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{
		DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return h.Dial(ctx) },
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://paddock/v1/state", nil)
	if err != nil {
		return api.Service{}, err
	}
	response, err := caller.Do(request)
	if err != nil {
		return api.Service{}, err
	}
	defer response.Body.Close()
	var state struct{ Service api.Service }
	err = json.NewDecoder(response.Body).Decode(&state)
	return state.Service, err
}
