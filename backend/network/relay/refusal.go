package relay

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"paddock/backend/api"
)

// No rule lifts these two.
var (
	ownAPI       = decision{verdict: api.Deny, rule: "Paddock's own API", why: "no sandbox may use Paddock's own API"}
	keyToSandbox = decision{
		verdict: api.Deny, rule: "a sandbox's port", why: "a key is for that port of the computer, and a sandbox's server has it",
	}
)

// refusal tells a program why it may not connect, and how to ask.
type refusal string

func (r refusal) Error() string { return string(r) }

func (r *Relay) isOwnAPI(target Target) bool {
	return target == Target{ComputerHost, strconv.Itoa(r.ownPort)}
}

// refuse logs a decision that does not allow, and words it.
func (r *Relay) refuse(grant Grant, target Target, d decision) error {
	next := fmt.Sprintf(" Ask the user to allow it in Paddock's Activity tab, or with: paddock net allow %s %s", grant.Sandbox, target)
	asks := d.verdict == api.Ask
	if asks {
		d.rule, d.why = "no answer", "no rule allows it, and no answer came"
	}
	switch {
	case d == ownAPI || d == keyToSandbox:
		next = ""
	case asks && r.Questions.isUnattended(grant.Sandbox):
		d.rule, d.why = api.UnattendedMode, "no rule allows it, and this sandbox is unattended, so nobody can"
		next = " " + api.UnattendedAdvice
	case grant.Sandbox == "":
		next = " While an image is prepared, Paddock cannot ask. Allow it with: paddock net allow --global " + target.String()
	case grant.Mode == api.NetNone:
		next = fmt.Sprintf(" Ask the user to turn it on in the sandbox's settings, or with: paddock set %s --net ask", grant.Sandbox)
	}
	r.Traffic.record(trafficKey{grant.Sandbox, target}, d)
	return refusal(fmt.Sprintf("Paddock blocked %s: %s.%s", target, d.why, next))
}

// explain words why a target was not reached, and gives the HTTP status for that.
func explain(target Target, err error) (status int, text string) {
	if refused, ok := errors.AsType[refusal](err); ok {
		return http.StatusForbidden, refused.Error()
	}
	return http.StatusBadGateway, fmt.Sprintf("Paddock could not reach %s: %v.", target, err)
}

// writeFailure answers over HTTP/1. The text is in the status line too, which is all that many clients show.
func writeFailure(w io.Writer, status int, text string) {
	phrase := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return ' '
		}
		return r
	}, text[:min(len(text), 800)])
	fmt.Fprintf(w, "HTTP/1.1 %d %s\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s\n",
		status, phrase, len(text)+1, text)
}

// fail answers a request with a failure.
func fail(w http.ResponseWriter, request *http.Request, status int, text string) {
	if request.ProtoMajor == 1 {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			writeFailure(conn, status, text)
			return
		}
	}
	http.Error(w, text, status)
}
