package server

import (
	"paddock/backend/api"
)

// accessCheck decides on a device's call. It returns the refusal, if there is one.
type accessCheck func(*deviceCall) error

const inSandbox = sandboxes + "/{name}"

// deviceRoutes is all that a device may call, by the route's pattern. A route that is not here is refused.
// Whatever its check, a call that names a sandbox in its path or query must be allowed to use that,
// and one that names an engine needs the host.
var deviceRoutes = map[string]accessCheck{
	"GET " + local + "/checks":            anyDevice,
	"GET " + local + "/engines":           anyDevice,
	"PUT " + local + "/engines/default":   anyDevice,
	"GET " + local + "/machine":           anyDevice,
	"GET " + local + "/folders":           needsFolders,
	"GET " + local + "/folders/facts":     needsFolders,
	"POST " + local + "/jobs":             reading((*deviceCall).setUpImage),
	"POST " + local + "/jobs/{id}/cancel": anyDevice,
	"POST " + local + "/remedies":         needsHost,
	"GET " + local + "/report":            needsAll, // its logs tell of every sandbox
	"GET " + local + "/storage":           anyDevice,
	"POST " + local + "/storage/clean":    reading((*deviceCall).clean),
	"POST " + local + "/storage/remove":   reading((*deviceCall).removeStored),
	"GET " + workspaceZip:                 needsFolders, // its sandbox may have had the server's own
	"GET " + local + "/saved-images":      anyDevice,
	"POST " + inSandbox + "/image":        anyDevice,
	"PUT " + inSandbox + "/image":         reading((*deviceCall).changeImage),
	"PATCH " + local + "/settings":        reading((*deviceCall).changeSettings),

	"GET " + sandboxes:                     anyDevice,
	"POST " + sandboxes:                    reading((*deviceCall).create),
	"GET " + inSandbox:                     anyDevice,
	"PATCH " + inSandbox:                   reading((*deviceCall).change),
	"DELETE " + inSandbox:                  anyDevice,
	"PATCH " + inSandbox + "/shares":       reading((*deviceCall).changeShares),
	"POST " + inSandbox + "/move":          reading((*deviceCall).moveFolder),
	"PUT " + inSandbox + "/containers":     reading(func(d *deviceCall, change api.ChangeContainers) error { return d.containers(change.On) }),
	"POST " + inSandbox + "/start":         anyDevice,
	"GET " + inSandbox + "/disk":           anyDevice,
	"POST " + inSandbox + "/disk/free":     anyDevice,
	"POST " + inSandbox + "/stop":          anyDevice,
	"GET " + inSandbox + "/exec":           anyDevice,
	"GET " + inSandbox + "/login":          anyDevice,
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

	"POST " + agentPath + "/prompts":   anyDevice,
	"DELETE " + agentPath + "/prompts": anyDevice,
	"POST " + agentPath + "/retry":     anyDevice,
	"POST " + agentPath + "/start":     anyDevice,
	"GET " + agentPath + "/log":        anyDevice,

	"GET " + mcpServers:    anyDevice,
	"PUT " + mcpServers:    reading((*deviceCall).putMCPServer),
	"DELETE " + mcpServers: (*deviceCall).deleteMCPServer,

	"GET " + local + "/folders/setup": needsFolders,
	"POST " + inSandbox + "/setup":    anyDevice,
	"GET " + inSandbox + "/setup/log": anyDevice,

	"GET " + projectPath:                     needsFolders,
	"POST " + projectPath + "/answers":       needsFolders,
	"POST " + projectPath + "/file":          needsFolders,
	"GET " + inSandbox + "/project-settings": anyDevice,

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

	"GET " + local + "/folders/branches": needsFolders,
	"GET " + taskPath:                    anyDevice,
	"PUT " + taskPath + "/outcome":       anyDevice,
	"POST " + taskPath + "/revert":       anyDevice,
	"POST " + taskPath + "/resolve":      anyDevice,
	"POST " + taskPath + "/update":       anyDevice,
	"POST " + taskPath + "/land":         reading((*deviceCall).land),
	"POST " + taskPath + "/land/undo":    anyDevice,
	"GET " + reviewPath:                  anyDevice,
	"GET " + reviewPath + "/file":        anyDevice,
	"GET " + reviewPath + "/turns":       anyDevice,

	"GET " + local + "/approvals":              anyDevice,
	"POST " + local + "/approvals/{id}/answer": reading((*deviceCall).answer),
	"GET " + local + "/activity":               anyDevice,
	"GET " + local + "/rules":                  anyDevice,
	"POST " + local + "/rules":                 reading((*deviceCall).addRule),
	"DELETE " + local + "/rules/{id}":          (*deviceCall).deleteRule,
	"POST " + local + "/rules/try":             anyDevice,

	"GET " + local + "/host-rules":                  anyDevice,
	"PUT " + local + "/host-rules":                  reading((*deviceCall).putHostRule),
	"DELETE " + local + "/host-rules":               (*deviceCall).deleteHostRule,
	"GET " + inSandbox + "/traffic":                 anyDevice,
	"GET " + inSandbox + "/ports/{port}/connection": anyDevice,
	"PATCH " + inSandbox + "/ports/{port}":          noDevice, // a device forwards to its own loopback

	"GET " + local + "/chat/model":          anyDevice,
	"PUT " + local + "/chat/model":          reading((*deviceCall).setChatModel),
	"POST " + local + "/chat/models":        reading((*deviceCall).findModels),
	"GET " + conversations:                  anyDevice,
	"POST " + conversations:                 reading((*deviceCall).sendChat),
	"POST " + conversations + "/{id}/stop":  anyDevice,
	"DELETE " + conversations + "/{id}":     anyDevice,
	"GET " + conversations + "/{id}/events": anyDevice,

	"GET " + local + "/agents":               anyDevice,
	"POST " + local + "/agents/{id}/install": reading((*deviceCall).installAgent),
	"GET " + local + "/agents/{id}/dotfiles": noDevice, // they are those of the server's owner
	"POST " + dotfilesPath:                   noDevice,
	"PUT " + dotfilesPath:                    anyDevice,

	"GET " + local + "/secrets":            anyDevice,
	"POST " + local + "/secrets":           reading((*deviceCall).importSecrets),
	"PUT " + local + "/secrets/{id}":       reading((*deviceCall).setSecret),
	"PATCH " + local + "/secrets/{id}":     reading((*deviceCall).grantSecret),
	"DELETE " + local + "/secrets/{id}":    anyDevice,
	"GET " + local + "/secret-presets":     anyDevice,
	"PUT " + local + "/agents/{id}/key":    reading(func(d *deviceCall, key api.AgentKey) error { return d.modelForAll(key.BaseURL) }),
	"DELETE " + local + "/agents/{id}/key": anyDevice,
	"POST " + local + "/keyring/unlock":    needsHost, // it raises a dialog on the server's screen
}
