package status

import (
	"cmp"
	"net/http"
	"path"
	"strings"
)

// slowCalls words the calls that are known to take a while, by their method and the end of their path.
var slowCalls = map[string]string{
	"POST sandboxes": "Creating the sandbox", "POST start": "Starting", "POST stop": "Stopping", "POST shares": "Changing its folders",
	"POST checkpoints": "Taking a checkpoint", "POST undo": "Undoing", "POST apply": "Applying the changes", "POST land": "Landing",
	"POST send": "Sending", "POST install": "Installing", "POST clean": "Cleaning up", "POST quit": "Stopping the sandboxes",
	"POST remotes": "Connecting", "POST plan": "Checking the cluster",
	"GET checks": "Checking", "GET storage": "Measuring", "GET project": "Reading the project",
	"GET changes": "Comparing", "GET pending": "Comparing", "PUT content": "Copying", "GET content": "Copying", "GET zip": "Copying",
}

// Call is Wait for a call of the API.
func (l *Line) Call(method, address string) (done func()) {
	if method == http.MethodDelete {
		return l.Wait("Removing")
	}
	address, _, _ = strings.Cut(address, "?")
	return l.Wait(cmp.Or(slowCalls[method+" "+path.Base(address)], "Working"))
}
