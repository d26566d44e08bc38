package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/network/relay"
)

// readPath sets the values of a pattern's wildcards. It is false for a path that a mux would first clean.
func (v *visit) readPath(pattern string) bool {
	wanted, given := strings.Split(pattern, "/"), strings.Split(v.request.URL.EscapedPath(), "/")
	if len(wanted) != len(given) {
		return false
	}
	for i, step := range wanted {
		if name := strings.Trim(step, "{}"); name != step {
			value, _ := url.PathUnescape(given[i]) // an escaped path unescapes
			v.request.SetPathValue(name, value)
		}
	}
	return true
}

// reading is a gate that decides by the call's body, as its handler will decode it.
func reading[Body any](decide func(*visit, Body) error) gate {
	return func(v *visit) error {
		const limit = 2 * api.MaxMessage // no handler behind such a gate takes more
		content, err := bounded.ReadAll(v.request.Body, limit)
		var decoded Body
		switch {
		case errors.Is(err, bounded.ErrTooLarge):
			return api.Errorf(api.CodeTooLarge, "The request is too large.").Then("Send less at once.")
		case err != nil || json.Unmarshal(content, &decoded) != nil:
			return api.Errorf(api.CodeInvalid, "The request is not valid.").Then("Correct it, and try again.")
		}
		v.request.Body = io.NopCloser(bytes.NewReader(content))
		return decide(v, decoded)
	}
}

func (v *visit) engine(endpoint string) error {
	return v.need(api.Allowances{Host: !slices.Contains([]string{"", "podman", "docker"}, endpoint)}, "name an engine's address on the server")
}

func (v *visit) folders(folders []api.Folder) error {
	own := slices.ContainsFunc(folders, func(folder api.Folder) bool { return folder.Sent == "" })
	return v.need(api.Allowances{Folders: own}, "share the server's own folders")
}

func (v *visit) sshAgent(wanted bool) error {
	return v.need(api.Allowances{Host: wanted}, "use the server's SSH agent")
}

// containers open more of the server's kernel to a sandbox, which is for its owner to allow.
func (v *visit) containers(wanted bool) error {
	return v.need(api.Allowances{Host: wanted}, "run containers inside a sandbox on the server")
}

func (v *visit) hosts(hosts ...string) error {
	inward := slices.ContainsFunc(hosts, func(host string) bool { return relay.LeadsInward(v.request.Context(), host) })
	return v.need(api.Allowances{Loopback: inward}, "reach the server's loopback")
}

// image refuses a name that makes the engine read the server's files, or pull from its loopback.
// The registry of the base image is the owner's own choice, and localhost alone is how Podman names an image that it has.
func (v *visit) image(ref string) error {
	transport, _, _ := strings.Cut(ref, ":")
	if slices.Contains([]string{"dir", "oci", "oci-archive", "docker-archive", "docker-daemon", "containers-storage", "sif", "tarball", "ostree"}, transport) {
		return needsFolders(v)
	}
	registry, _, named := strings.Cut(strings.TrimPrefix(ref, "docker://"), "/")
	if settings, _ := v.Store.Settings(); !named || registry == "localhost" || strings.HasPrefix(settings.BaseImage, registry+"/") {
		return nil
	}
	return v.hosts(registry)
}

func (v *visit) create(request api.CreateSandbox) error {
	return cmp.Or(v.need(api.Allowances{Host: request.Isolation == api.Host}, "use host isolation on the server"),
		v.folders(request.Folders), v.engine(request.Endpoint), v.sshAgent(request.SSHAgent), v.containers(request.Containers), v.image(request.Image))
}

func (v *visit) change(request api.ChangeSandbox) error {
	return cmp.Or(v.sshAgent(request.SSHAgent != nil && *request.SSHAgent), v.containers(request.Containers != nil && *request.Containers),
		v.changeShares(*cmp.Or(request.Shares, &api.ChangeShares{})), v.image(*cmp.Or(request.Image, new(""))))
}

func (v *visit) changeShares(request api.ChangeShares) error { return v.folders(request.Share) }

func (v *visit) setUpImage(request api.SetUpImage) error {
	return cmp.Or(v.need(api.Allowances{Folders: request.File != ""}, "read an image from the server's own folders"), v.engine(request.Endpoint), v.image(request.Ref))
}

func (v *visit) changeImage(request api.ChangeImage) error { return v.image(request.Image) }

func (v *visit) clean(request api.Clean) error { return cmp.Or(v.engine(request.Endpoint), v.scope()) }

func (v *visit) removeStored(request api.RemoveStored) error {
	return cmp.Or(v.engine(request.Endpoint), v.scope())
}

func (v *visit) changeSettings(request api.ChangeSettings) error {
	if request.StarterRules || request.CleanOnQuit != "" {
		return v.scope()
	}
	return nil
}

func (v *visit) answer(answer api.Answer) error {
	cards := v.Approvals.Waiting()
	at := slices.IndexFunc(cards, func(card api.Approval) bool { return card.ID == v.request.PathValue("id") })
	if at < 0 {
		return nil // its handler says so
	}
	card := cards[at]
	if err := v.enter(card.Sandbox); err != nil || answer.Verdict != api.Allow {
		return err
	}
	for _, rule := range answer.Rules {
		if err := v.addRule(rule); err != nil {
			return err
		}
	}
	if len(answer.Hosts) == 0 && card.Kind == api.KindNetwork {
		// The answer is for the hosts that were judged here, and none that joins the card meanwhile.
		answer.Hosts = card.Hosts
		content, _ := json.Marshal(answer) // it was just decoded
		v.request.Body = io.NopCloser(bytes.NewReader(content))
	}
	return cmp.Or(v.hosts(answer.Hosts...), v.need(api.Allowances{Loopback: card.Kind == api.KindURL && !answer.Elsewhere}, "open ports on the server's loopback"))
}

func (v *visit) addRule(rule api.Rule) error {
	if rule.Effect == api.Deny {
		return v.enter(rule.Sandbox)
	}
	return v.scope(rule.Sandbox)
}

func (v *visit) deleteRule() error {
	id, _ := strconv.ParseInt(v.request.PathValue("id"), 10, 64) // its handler refuses what is no number
	for _, rule := range v.Approvals.Rules() {
		if rule.ID == id {
			return v.scope(rule.Sandbox)
		}
	}
	return nil
}

func (v *visit) putHostRule(rule api.HostRule) error {
	if rule.Effect == api.Deny {
		return v.enter(rule.Sandbox)
	}
	return cmp.Or(v.hosts(rule.Host), v.enter(rule.Sandbox))
}

// deleteHostRule keeps a device from lifting a denial that narrows what the owner has opened of the loopback.
func (v *visit) deleteHostRule() error {
	return v.hosts(v.request.URL.Query().Get("host"))
}

func (v *visit) setSecret(request api.SetSecret) error {
	hosts := request.Hosts
	// A key that is replaced keeps its hosts, which open to whichever sandboxes get it.
	if old, found := v.Vault.Find(v.request.PathValue("id")); found && len(hosts) == 0 {
		hosts = old.Hosts
	}
	return cmp.Or(v.hosts(hosts...), v.enter(append(request.Sandboxes, request.Sandbox)...))
}

func (v *visit) grantSecret(grant api.GrantSecret) error {
	key, _ := v.Vault.Find(v.request.PathValue("id"))
	if grant.All != nil && *grant.All || len(grant.Grant) > 0 {
		return cmp.Or(v.hosts(key.Hosts...), v.enter(grant.Grant...))
	}
	return nil
}

func (v *visit) importSecrets(request api.ImportSecrets) error {
	return cmp.Or(v.hosts(request.Hosts...), v.enter(request.Sandboxes...))
}

func (v *visit) modelForAll(baseURL string) error {
	if baseURL == "" {
		return nil
	}
	// Whoever answers for the model steers the agents of all sandboxes.
	return cmp.Or(v.hosts(baseURL), v.scope())
}
