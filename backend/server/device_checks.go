package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/network/relay"
)

// reading is a check that decides by the call's body, as its handler will decode it.
func reading[Body any](decide func(*deviceCall, Body) error) accessCheck {
	return func(d *deviceCall) error {
		const limit = 2 * api.MaxMessage // no handler behind such a check takes more
		content, err := bounded.ReadAll(d.request.Body, limit)
		var decoded Body
		switch {
		case errors.Is(err, bounded.ErrTooLarge):
			return api.Errorf(api.CodeTooLarge, "The request is too large.").Then("Send less at once.")
		case err != nil || json.Unmarshal(content, &decoded) != nil:
			return api.Errorf(api.CodeInvalid, "The request is not valid.").Then("Correct it, and try again.")
		}
		d.request.Body = io.NopCloser(bytes.NewReader(content))
		return decide(d, decoded)
	}
}

func (d *deviceCall) engine(endpoint string) error {
	named := slices.Contains([]string{"", "podman", "docker", "machine"}, endpoint)
	return d.need(api.Allowances{Host: !named}, "name an engine's address on the server")
}

func (d *deviceCall) folders(folders []api.Folder) error {
	own := slices.ContainsFunc(folders, func(folder api.Folder) bool { return folder.Sent == "" })
	return d.need(api.Allowances{Folders: own}, "share the server's own folders")
}

func (d *deviceCall) sshAgent(wanted bool) error {
	return d.need(api.Allowances{Host: wanted}, "use the server's SSH agent")
}

// containers open more of the server's kernel to a sandbox, which is for its owner to allow.
func (d *deviceCall) containers(wanted bool) error {
	return d.need(api.Allowances{Host: wanted}, "run containers inside a sandbox on the server")
}

func (d *deviceCall) hosts(hosts ...string) error {
	inward := slices.ContainsFunc(hosts, func(host string) bool { return relay.LeadsInward(d.request.Context(), host) })
	return d.need(api.Allowances{Loopback: inward}, "reach the server's loopback")
}

// image refuses a name that makes the engine read the server's files, or pull from its loopback.
// The registry of the base image is the owner's own choice, and localhost alone is how Podman names an image that it has.
func (d *deviceCall) image(ref string) error {
	transport, _, _ := strings.Cut(ref, ":")
	readsFiles := []string{"dir", "oci", "oci-archive", "docker-archive", "docker-daemon", "containers-storage", "sif", "tarball", "ostree"}
	if slices.Contains(readsFiles, transport) {
		return needsFolders(d)
	}
	registry, _, named := strings.Cut(strings.TrimPrefix(ref, "docker://"), "/")
	if settings, _ := d.Store.Settings(); !named || registry == "localhost" || strings.HasPrefix(settings.BaseImage, registry+"/") {
		return nil
	}
	return d.hosts(registry)
}

func (d *deviceCall) create(request api.CreateSandbox) error {
	if err := d.need(api.Allowances{Host: request.Isolation == api.Host}, "use host isolation on the server"); err != nil {
		return err
	}
	if err := d.folders(request.Folders); err != nil {
		return err
	}
	if err := d.fillIn(&request); err != nil { // as its handler will
		return err
	}
	if err := d.engine(request.Endpoint); err != nil {
		return err
	}
	if err := d.sshAgent(request.SSHAgent); err != nil {
		return err
	}
	if err := d.containers(request.Containers); err != nil {
		return err
	}
	return d.image(request.Image)
}

func (d *deviceCall) change(request api.ChangeSandbox) error {
	if err := d.sshAgent(request.SSHAgent != nil && *request.SSHAgent); err != nil {
		return err
	}
	if err := d.containers(request.Containers != nil && *request.Containers); err != nil {
		return err
	}
	if err := d.changeShares(*cmp.Or(request.Shares, &api.ChangeShares{})); err != nil {
		return err
	}
	return d.image(*cmp.Or(request.Image, new("")))
}

func (d *deviceCall) changeShares(request api.ChangeShares) error { return d.folders(request.Share) }

func (d *deviceCall) setUpImage(request api.SetUpImage) error {
	if err := d.need(api.Allowances{Folders: request.File != ""}, "read an image from the server's own folders"); err != nil {
		return err
	}
	if err := d.engine(request.Endpoint); err != nil {
		return err
	}
	return d.image(request.Ref)
}

func (d *deviceCall) changeImage(request api.ChangeImage) error { return d.image(request.Image) }

func (d *deviceCall) clean(request api.Clean) error {
	if err := d.engine(request.Endpoint); err != nil {
		return err
	}
	return d.mayChange()
}

func (d *deviceCall) removeStored(request api.RemoveStored) error {
	if err := d.engine(request.Endpoint); err != nil {
		return err
	}
	return d.mayChange()
}

func (d *deviceCall) changeSettings(request api.ChangeSettings) error {
	if request.StarterRules || request.CleanOnQuit != "" {
		return d.mayChange()
	}
	return nil
}

func (d *deviceCall) answer(answer api.Answer) error {
	cards := d.Approvals.Waiting()
	at := slices.IndexFunc(cards, func(card api.Approval) bool { return card.ID == d.request.PathValue("id") })
	if at < 0 {
		return nil // its handler says so
	}
	card := cards[at]
	if err := d.mayUse(card.Sandbox); err != nil || answer.Verdict != api.Allow {
		return err
	}
	for _, rule := range answer.Rules {
		if err := d.addRule(rule); err != nil {
			return err
		}
	}
	if len(answer.Hosts) == 0 && card.Kind == api.KindNetwork {
		// The answer is for the hosts that were checked here, and none that joins the card meanwhile.
		answer.Hosts = card.Hosts
		content, _ := json.Marshal(answer) // it was just decoded
		d.request.Body = io.NopCloser(bytes.NewReader(content))
	}
	if err := d.hosts(answer.Hosts...); err != nil {
		return err
	}
	return d.need(api.Allowances{Loopback: card.Kind == api.KindURL && !answer.Elsewhere}, "open ports on the server's loopback")
}

func (d *deviceCall) addRule(rule api.Rule) error {
	if rule.Effect == api.Deny {
		return d.mayUse(rule.Sandbox)
	}
	return d.mayChange(rule.Sandbox)
}

func (d *deviceCall) deleteRule() error {
	id, _ := strconv.ParseInt(d.request.PathValue("id"), 10, 64) // its handler refuses what is no number
	for _, rule := range d.Approvals.Rules() {
		if rule.ID == id {
			return d.mayChange(rule.Sandbox)
		}
	}
	return nil
}

func (d *deviceCall) putHostRule(rule api.HostRule) error {
	if rule.Effect == api.Deny {
		return d.mayUse(rule.Sandbox)
	}
	if err := d.hosts(rule.Host); err != nil {
		return err
	}
	return d.mayUse(rule.Sandbox)
}

// deleteHostRule keeps a device from lifting a denial that narrows what the owner has opened of the loopback.
func (d *deviceCall) deleteHostRule() error {
	return d.hosts(d.request.URL.Query().Get("host"))
}

func (d *deviceCall) setSecret(request api.SetSecret) error {
	hosts := request.Hosts
	// A key that is replaced keeps its hosts, which open to whichever sandboxes get it.
	if old, found := d.Vault.Find(d.request.PathValue("id")); found && len(hosts) == 0 {
		hosts = old.Hosts
	}
	if err := d.hosts(hosts...); err != nil {
		return err
	}
	return d.mayUse(append(request.Sandboxes, request.Sandbox)...)
}

func (d *deviceCall) grantSecret(grant api.GrantSecret) error {
	key, _ := d.Vault.Find(d.request.PathValue("id"))
	if grant.All != nil && *grant.All || len(grant.Grant) > 0 {
		if err := d.hosts(key.Hosts...); err != nil {
			return err
		}
		return d.mayUse(grant.Grant...)
	}
	return nil
}

func (d *deviceCall) importSecrets(request api.ImportSecrets) error {
	if err := d.hosts(request.Hosts...); err != nil {
		return err
	}
	return d.mayUse(request.Sandboxes...)
}

func (d *deviceCall) setChatModel(set api.SetChatModel) error {
	return d.modelForAll(set.Model.BaseURL)
}

func (d *deviceCall) sendChat(message api.ChatMessage) error { return d.hosts(message.Model.BaseURL) }

func (d *deviceCall) modelForAll(baseURL string) error {
	if baseURL == "" {
		return nil
	}
	// Whoever answers for the model steers the agents of all sandboxes.
	if err := d.hosts(baseURL); err != nil {
		return err
	}
	return d.mayChange()
}

func anyDevice(*deviceCall) error { return nil }

func noDevice(d *deviceCall) error {
	return api.Errorf(api.CodeForbidden, "A device cannot call %s %.200s on a server.", d.request.Method, d.request.URL.Path).
		Then("Do it on the server itself.")
}

func needsFolders(d *deviceCall) error {
	return d.need(api.Allowances{Folders: true}, "use the server's own folders")
}

func needsHost(d *deviceCall) error {
	return d.need(api.Allowances{Host: true}, "act on the server itself")
}

func needsAll(d *deviceCall) error {
	return d.need(api.Allowances{Folders: true, Host: true}, "read the server's logs")
}

func (d *deviceCall) installAgent(request api.InstallAgent) error {
	if err := d.engine(request.Endpoint); err != nil {
		return err
	}
	return d.mayUse(request.Sandbox)
}

func (d *deviceCall) findModels(find api.FindChatModels) error {
	if err := d.mayUse(find.Sandbox); err != nil {
		return err
	}
	return d.hosts(find.Model.BaseURL)
}

// A server for all runs in every container, so a device must be allowed to use each.
func (d *deviceCall) putMCPServer(server api.MCPServer) error { return d.mayChange(server.Sandbox) }

func (d *deviceCall) deleteMCPServer() error {
	return d.mayChange(d.request.URL.Query().Get("sandbox"))
}

func (d *deviceCall) moveFolder(move api.MoveFolder) error {
	if move.Sent {
		return nil
	}
	return needsFolders(d)
}
