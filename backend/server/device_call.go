package server

import (
	"net/http"
	"net/url"
	"strings"

	"paddock/backend/api"
	"paddock/backend/sandbox/features"
)

// deviceCall is one call of a device's.
type deviceCall struct {
	*Server
	allows  api.Allowances
	request *http.Request
}

func (d *deviceCall) admit(route string) error {
	decide, listed := deviceRoutes[route]
	if !listed {
		return noDevice(d)
	}
	// Only a mux that serves a request sets the values of its path.
	_, pattern, _ := strings.Cut(route, " ")
	if !d.readPath(pattern) {
		return noDevice(d)
	}
	query := d.request.URL.Query()
	names := query["sandbox"]
	if name := d.request.PathValue("name"); route != "GET "+inSandbox {
		names = append(names, name)
	}
	if err := d.mayUse(names...); err != nil {
		return err
	}
	for _, endpoint := range query["endpoint"] {
		if err := d.engine(endpoint); err != nil {
			return err
		}
	}
	return decide(d)
}

// need refuses what the server was not started to allow.
func (d *deviceCall) need(wanted api.Allowances, what string) error {
	var flags []string
	if wanted.Folders && !d.allows.Folders {
		flags = append(flags, "--allow-folders")
	}
	if wanted.Host && !d.allows.Host {
		flags = append(flags, "--allow-host")
	}
	if wanted.Loopback && !d.allows.Loopback {
		flags = append(flags, "--allow-loopback")
	}
	if flags == nil {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "A paired device is not allowed to %s.", what).
		Then("To allow it, start `paddock serve` there with %s.", strings.Join(flags, " and "))
}

// mayUse refuses sandboxes that the server's owner has given more of the server than a device may have.
func (d *deviceCall) mayUse(names ...string) error {
	for _, name := range names {
		what := "use " + name + ", which has the server's own folders, shell or SSH agent, or containers"
		if err := d.need(features.Reach(d.Sandboxes, name), what); err != nil {
			return err
		}
	}
	return nil
}

// mayChange is mayUse for a change that holds in every sandbox if it names none.
func (d *deviceCall) mayChange(names ...string) error {
	if strings.Join(names, "") != "" {
		return d.mayUse(names...)
	}
	for _, sandbox := range d.Sandboxes.List() {
		what := "change this for all sandboxes while " + sandbox.Name + " has the server's own folders, shell or SSH agent, or containers"
		if err := d.need(features.Reach(d.Sandboxes, sandbox.Name), what); err != nil {
			return err
		}
	}
	return nil
}

// readPath sets the values of a pattern's wildcards. It is false for a path that a mux would first clean.
func (d *deviceCall) readPath(pattern string) bool {
	wanted, given := strings.Split(pattern, "/"), strings.Split(d.request.URL.EscapedPath(), "/")
	if len(wanted) != len(given) {
		return false
	}
	for i, step := range wanted {
		if name := strings.Trim(step, "{}"); name != step {
			value, _ := url.PathUnescape(given[i]) // an escaped path unescapes
			d.request.SetPathValue(name, value)
		}
	}
	return true
}
