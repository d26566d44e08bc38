package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/sandbox/features"
)

// gate decides on a device's call. It returns the refusal, if there is one.
type gate func(*visit) error

const inSandbox = sandboxes + "/{name}"

// deviceRoutes is all that a device may call, by the route's pattern. A route that is not here is refused.
// Whatever its gate, a call that names a sandbox in its path or query must be able to enter that, and one that names an engine needs the host.
var deviceRoutes = map[string]gate{
	"GET " + local + "/checks":            anyDevice,
	"GET " + local + "/engines":           anyDevice,
	"PUT " + local + "/engines/default":   anyDevice,
	"GET " + local + "/machine":           anyDevice,
	"GET " + local + "/folders":           needsFolders,
	"GET " + local + "/folders/facts":     needsFolders,
	"POST " + local + "/jobs":             reading((*visit).setUpImage),
	"POST " + local + "/jobs/{id}/cancel": anyDevice,
	"POST " + local + "/remedies":         needsHost,
	"GET " + local + "/report":            needsAll, // its logs tell of every sandbox
	"GET " + local + "/storage":           anyDevice,
	"POST " + local + "/storage/clean":    reading((*visit).clean),
	"POST " + local + "/storage/remove":   reading((*visit).removeStored),
	"GET " + local + "/saved-images":      anyDevice,
	"POST " + inSandbox + "/image":        anyDevice,
	"PUT " + inSandbox + "/image":         reading((*visit).changeImage),
	"PATCH " + local + "/settings":        reading((*visit).changeSettings),

	"GET " + sandboxes:                     anyDevice,
	"POST " + sandboxes:                    reading((*visit).create),
	"GET " + inSandbox:                     anyDevice,
	"PATCH " + inSandbox:                   reading((*visit).change),
	"DELETE " + inSandbox:                  anyDevice,
	"PATCH " + inSandbox + "/shares":       reading((*visit).changeShares),
	"POST " + inSandbox + "/move":          reading((*visit).moveFolder),
	"PUT " + inSandbox + "/containers":     reading(func(v *visit, change api.ChangeContainers) error { return v.containers(change.On) }),
	"POST " + inSandbox + "/start":         anyDevice,
	"GET " + inSandbox + "/disk":           anyDevice,
	"POST " + inSandbox + "/disk/free":     anyDevice,
	"POST " + inSandbox + "/stop":          anyDevice,
	"GET " + inSandbox + "/exec":           anyDevice,
	"GET " + inSandbox + "/terminals/{id}": anyDevice,
	"POST " + inSandbox + "/tools/exec":    anyDevice,
	"POST " + inSandbox + "/tools/read":    anyDevice,
	"POST " + inSandbox + "/tools/write":   anyDevice,
	"POST " + inSandbox + "/tools/edit":    anyDevice,
	"POST " + inSandbox + "/tools/glob":    anyDevice,
	"POST " + inSandbox + "/tools/grep":    anyDevice,

	"GET " + inSandbox + "/terminals":         anyDevice,
	"DELETE " + inSandbox + "/terminals/{id}": anyDevice,
	"POST " + inSandbox + "/pasted-images":    anyDevice,

	"GET " + mcpServers:    anyDevice,
	"PUT " + mcpServers:    reading((*visit).putMCPServer),
	"DELETE " + mcpServers: (*visit).deleteMCPServer,

	"GET " + local + "/folders/setup": needsFolders,
	"POST " + inSandbox + "/setup":    anyDevice,
	"GET " + inSandbox + "/setup/log": anyDevice,

	"POST " + transfers + "/offer":  anyDevice,
	"PUT " + transfers + "/objects": anyDevice,
	"GET " + transfers + "/survey":  anyDevice,
	"POST " + transfers + "/fetch":  anyDevice,
	"POST " + transfers + "/git":    anyDevice,

	"GET " + filesPath:               anyDevice,
	"POST " + filesPath + "/folders": anyDevice,
	"PUT " + filesPath + "/content":  anyDevice,
	"GET " + filesPath + "/content":  anyDevice,
	"GET " + filesPath + "/zip":      anyDevice,

	"GET " + inSandbox + "/checkpoints":         anyDevice,
	"POST " + inSandbox + "/checkpoints":        anyDevice,
	"DELETE " + inSandbox + "/checkpoints/{id}": anyDevice,
	"GET " + inSandbox + "/versions":            anyDevice,
	"GET " + inSandbox + "/changes":             anyDevice,
	"GET " + inSandbox + "/diff":                anyDevice,
	"POST " + inSandbox + "/diffs":              anyDevice,
	"GET " + inSandbox + "/protection":          anyDevice,
	"PUT " + inSandbox + "/protection/budget":   anyDevice,
	"POST " + inSandbox + "/undo/plan":          anyDevice,
	"POST " + inSandbox + "/undo":               anyDevice,
	"GET " + inSandbox + "/pending":             anyDevice,
	"GET " + inSandbox + "/pending/diff":        anyDevice,
	"POST " + inSandbox + "/pending/diffs":      anyDevice,
	"POST " + inSandbox + "/apply":              anyDevice,
	"POST " + inSandbox + "/send":               anyDevice,

	"GET " + local + "/approvals":              anyDevice,
	"POST " + local + "/approvals/{id}/answer": reading((*visit).answer),
	"GET " + local + "/activity":               anyDevice,
	"GET " + local + "/rules":                  anyDevice,
	"POST " + local + "/rules":                 reading((*visit).addRule),
	"DELETE " + local + "/rules/{id}":          (*visit).deleteRule,
	"POST " + local + "/rules/try":             anyDevice,

	"GET " + local + "/host-rules":                  anyDevice,
	"PUT " + local + "/host-rules":                  reading((*visit).putHostRule),
	"DELETE " + local + "/host-rules":               (*visit).deleteHostRule,
	"GET " + inSandbox + "/traffic":                 anyDevice,
	"GET " + inSandbox + "/ports/{port}/connection": anyDevice,
	"PATCH " + inSandbox + "/ports/{port}":          noDevice, // a device forwards to its own loopback

	"GET " + local + "/chat/model":          anyDevice,
	"PUT " + local + "/chat/model":          reading(func(v *visit, set api.SetChatModel) error { return v.modelForAll(set.Model.BaseURL) }),
	"POST " + local + "/chat/models":        reading((*visit).findModels),
	"GET " + conversations:                  anyDevice,
	"POST " + conversations:                 reading(func(v *visit, message api.ChatMessage) error { return v.hosts(message.Model.BaseURL) }),
	"POST " + conversations + "/{id}/stop":  anyDevice,
	"DELETE " + conversations + "/{id}":     anyDevice,
	"GET " + conversations + "/{id}/events": anyDevice,

	"GET " + local + "/agents":               anyDevice,
	"POST " + local + "/agents/{id}/install": reading((*visit).installAgent),
	"GET " + local + "/agents/{id}/dotfiles": noDevice, // they are those of the server's owner
	"POST " + dotfilesPath:                   noDevice,
	"PUT " + dotfilesPath:                    anyDevice,

	"GET " + local + "/secrets":            anyDevice,
	"POST " + local + "/secrets":           reading((*visit).importSecrets),
	"PUT " + local + "/secrets/{id}":       reading((*visit).setSecret),
	"PATCH " + local + "/secrets/{id}":     reading((*visit).grantSecret),
	"DELETE " + local + "/secrets/{id}":    anyDevice,
	"GET " + local + "/secret-presets":     anyDevice,
	"PUT " + local + "/agents/{id}/key":    reading(func(v *visit, key api.AgentKey) error { return v.modelForAll(key.BaseURL) }),
	"DELETE " + local + "/agents/{id}/key": anyDevice,
	"POST " + local + "/keyring/unlock":    needsHost, // it raises a dialog on the server's screen
}

func anyDevice(*visit) error { return nil }

func noDevice(v *visit) error {
	return api.Errorf(api.CodeForbidden, "A device cannot call %s %.200s on a server.", v.request.Method, v.request.URL.Path).Then("Do it on the server itself.")
}

func needsFolders(v *visit) error {
	return v.need(api.Allowances{Folders: true}, "use the server's own folders")
}

func needsHost(v *visit) error {
	return v.need(api.Allowances{Host: true}, "act on the server itself")
}

func needsAll(v *visit) error {
	return v.need(api.Allowances{Folders: true, Host: true}, "read the server's logs")
}

// visit is one call of a device's.
type visit struct {
	*Server
	allows  api.Allowances
	request *http.Request
}

func (v *visit) admit(route string) error {
	decide, listed := deviceRoutes[route]
	if !listed {
		return noDevice(v)
	}
	// Only a mux that serves a request sets the values of its path.
	_, pattern, _ := strings.Cut(route, " ")
	if !v.readPath(pattern) {
		return noDevice(v)
	}
	query := v.request.URL.Query()
	names := query["sandbox"]
	if name := v.request.PathValue("name"); route != "GET "+inSandbox {
		names = append(names, name)
	}
	if err := v.enter(names...); err != nil {
		return err
	}
	for _, endpoint := range query["endpoint"] {
		if err := v.engine(endpoint); err != nil {
			return err
		}
	}
	return decide(v)
}

// need refuses what the server was not started to allow.
func (v *visit) need(wanted api.Allowances, what string) error {
	var flags []string
	if wanted.Folders && !v.allows.Folders {
		flags = append(flags, "--allow-folders")
	}
	if wanted.Host && !v.allows.Host {
		flags = append(flags, "--allow-host")
	}
	if wanted.Loopback && !v.allows.Loopback {
		flags = append(flags, "--allow-loopback")
	}
	if flags == nil {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "A paired device is not allowed to %s.", what).
		Then("To allow it, start `paddock serve` there with %s.", strings.Join(flags, " and "))
}

// enter refuses sandboxes that the server's owner has given more of the server than a device may have.
func (v *visit) enter(names ...string) error {
	for _, name := range names {
		if err := v.need(features.Reach(v.Sandboxes, name), "use "+name+", which has the server's own folders, shell or SSH agent, or containers"); err != nil {
			return err
		}
	}
	return nil
}

// scope is enter for a change that holds in every sandbox if it names none.
func (v *visit) scope(names ...string) error {
	if strings.Join(names, "") != "" {
		return v.enter(names...)
	}
	for _, sandbox := range v.Sandboxes.List() {
		if err := v.need(features.Reach(v.Sandboxes, sandbox.Name), "change this for all sandboxes while "+sandbox.Name+" has the server's own folders, shell or SSH agent, or containers"); err != nil {
			return err
		}
	}
	return nil
}

type allowsKey struct{}

func approvalOrigin(it api.Approval) (string, time.Time) { return it.Sandbox, it.CreatedAt }

func activityOrigin(it api.Activity) (string, time.Time) { return it.Sandbox, it.Time }

// forDevice leaves out of a list what belongs to a sandbox that the caller, if it is a device, may not enter.
// What a removed sandbox left goes too: nothing tells what that one could reach.
func forDevice[T any](ctx context.Context, s *Server, list []T, origin func(T) (sandbox string, at time.Time)) []T {
	allows, device := ctx.Value(allowsKey{}).(api.Allowances)
	if !device || allows.Folders && allows.Host || len(list) == 0 {
		return list
	}
	open := map[string]time.Time{}
	for _, sandbox := range s.Sandboxes.List() {
		if (&visit{Server: s, allows: allows}).enter(sandbox.Name) == nil {
			open[sandbox.Name] = sandbox.CreatedAt
		}
	}
	return slices.DeleteFunc(list, func(it T) bool {
		name, at := origin(it)
		created, found := open[name]
		return !found || at.Before(created.Truncate(time.Second))
	})
}
