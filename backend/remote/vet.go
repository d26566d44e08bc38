package remote

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paddock/backend/api"
)

// What a server can make every client of this computer hold and draw.
const (
	maxSandboxes = 1000
	maxApprovals = 1000
	maxJobs      = 100
	maxReason    = 1000
)

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,99}$`)

// verbatim are the fields that must stay to the letter. Clients never show them unescaped.
var verbatim = []string{"Subject", "Detail", "Text", "Pattern", "Cwd", "Path", "Log"}

// vetted are the types that carry a location, or that a client prints as they are.
var vetted = []reflect.Type{reflect.TypeFor[api.Sandbox](), reflect.TypeFor[api.Approval](),
	reflect.TypeFor[api.Job](), reflect.TypeFor[api.Check]()}

// NeedsVetting reports whether an answer of this type must go through Decode.
func NeedsVetting(answer reflect.Type) bool { return holdsVetted(answer, map[reflect.Type]bool{}) }

func holdsVetted(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return holdsVetted(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsVetted(field.Type, seen) {
				return true
			}
		}
	default:
	}
	return slices.Contains(vetted, t) || t == reflect.TypeFor[api.FileListing]()
}

func (p *Peer) vetReport(heard *Report) {
	there := &heard.State
	there.Remotes, there.Devices = nil, nil
	there.Sandboxes = there.Sandboxes[:min(len(there.Sandboxes), maxSandboxes)]
	there.Approvals = there.Approvals[:min(len(there.Approvals), maxApprovals)]
	there.Jobs = there.Jobs[:min(len(there.Jobs), maxJobs)]
	told := map[string][]api.Port{}
	for _, sandbox := range slices.Backward(there.Sandboxes) { // of two namesakes the first is kept
		told[sandbox.Name] = sandbox.Ports
	}
	p.walk(reflect.ValueOf(there).Elem(), true)
	there.Sandboxes = distinct(there.Sandboxes, func(it api.Sandbox) string { return it.Name })
	there.Approvals = distinct(there.Approvals, func(it api.Approval) string { return it.ID })
	there.Jobs = distinct(there.Jobs, func(it api.Job) string { return it.ID })
	for i, sandbox := range there.Sandboxes {
		there.Sandboxes[i].Ports = told[sandbox.Name] // only forward reads them
	}
}

func distinct[T any](list []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(it T) bool {
		defer func() { seen[key(it)] = true }()
		return seen[key(it)]
	})
}

// vet corrects a server's answer in place, and reports whether it can be used.
func (p *Peer) vet(answer any) bool { return p.walk(reflect.ValueOf(answer), false) }

// walk drops what is unusable from lists, and leaves no list null. With scrub it takes control characters out of text.
func (p *Peer) walk(v reflect.Value, scrub bool) (usable bool) {
	switch v.Kind() {
	case reflect.Pointer:
		return v.IsNil() || p.walk(v.Elem(), scrub)
	case reflect.String:
		if scrub {
			v.SetString(withoutControls(v.String()))
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return true
		}
		kept := reflect.MakeSlice(v.Type(), 0, v.Len())
		for _, item := range v.Seq2() {
			if p.walk(item, scrub) {
				kept = reflect.Append(kept, item)
			}
		}
		v.Set(kept)
	case reflect.Struct:
		scrub, usable = scrub || slices.Contains(vetted, v.Type()), true
		for field, value := range v.Fields() {
			if field.IsExported() {
				usable = p.walk(value, scrub && !slices.Contains(verbatim, field.Name)) && usable
			}
		}
		return usable && p.place(v.Addr().Interface())
	default:
	}
	return true
}

// place gives a thing this remote's location and this computer's ports, whatever the server has said.
func (p *Peer) place(thing any) (usable bool) {
	switch it := thing.(type) {
	case *api.Sandbox:
		it.Location, it.Ports, it.Reason = p.Name, p.portsOf(it.Name).List(), api.AimHints(it.Reason, p.Name)
		return plainName.MatchString(it.Name) && len(it.Folders) > 0
	case *api.Approval:
		it.Location = p.Name
		if it.Kind == api.KindURL {
			return describePage(it)
		}
		return plainName.MatchString(it.ID) && plainName.MatchString(it.Sandbox)
	case *api.Push:
		if !strings.HasPrefix(it.PullRequest, "https://") && !strings.HasPrefix(it.PullRequest, "http://") {
			it.PullRequest = "" // a client makes a link of it
		}
	case *api.Offer:
		return len(it.Choices) > 0
	case *api.Job:
		it.Location, it.LogBytes = p.Name, max(it.LogBytes, int64(len(it.Log)))
		return plainName.MatchString(it.ID)
	case *api.Layer:
		if it.Bytes = max(0, min(it.Bytes, it.Total)); it.Total > 1<<50 {
			return false
		}
	case *api.Check:
		it.Detail, it.Fix = withoutControls(it.Detail), api.AimHints(it.Fix, p.Name)
	case *api.Error:
		it.Next = api.AimHints(it.Next, p.Name)
	case *api.FileListing:
		return !it.Single || len(it.Entries) == 1
	}
	return true
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func clip(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxReason)], "") }
