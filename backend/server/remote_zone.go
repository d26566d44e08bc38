package server

import (
	"paddock/backend/api"
	"paddock/backend/engine/launch"
)

// keepZone gives a new sandbox on a remote the time zone of this computer, where its user is, unless the request names one.
func keepZone(request *api.CreateSandbox) {
	zone := launch.Computer("").Zone
	if _, named := request.Env["TZ"]; named || zone == "" {
		return
	}
	if request.Env == nil {
		request.Env = map[string]string{}
	}
	request.Env["TZ"] = zone
}
