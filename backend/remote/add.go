package remote

import (
	"context"
	"crypto/rand"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/remote/cluster"
	"paddock/backend/remote/pairing"
	"paddock/backend/remote/ssh"
)

const maxRemotes = 50

// LeavePath is the route by which a device gives up its own token.
const LeavePath = "/v1/trunk/device"

// Reserved are the names that other routes begin with.
var Reserved = []string{api.Local, "remotes", "devices", "tickets", "trunk"}

func checkName(name string) error {
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$`).MatchString(name) {
		return api.Errorf(api.CodeInvalid, "That cannot name a remote.").
			Then("Use up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit.")
	}
	if slices.Contains(Reserved, strings.ToLower(name)) {
		return api.Errorf(api.CodeInvalid, "Paddock keeps the name %s for itself.", name).Then("Choose another.")
	}
	return nil
}

// plan checks a request, and returns the pairing URL's token too if it has one.
func plan(request api.AddRemote) (planned record, pairingURL pairing.URL, err error) {
	planned = record{Name: request.Name, Address: strings.TrimSpace(request.Address), ID: rand.Text(), SSHAuthSock: request.SSHAuthSock}
	switch {
	case planned.isCluster():
		planned.SSHAuthSock = ""
		planned.KubeEnv, err = cluster.Environment(request.KubeEnv)
	case !reflect.ValueOf(request.Cluster).IsZero():
		err = api.Errorf(api.CodeInvalid, "Those settings are for a cluster.").Then("Leave them out, or give k8s://CONTEXT/NAMESPACE.")
	case planned.overSSH():
		_, err = ssh.ParseTarget(planned.Address)
	case strings.Contains(planned.Address, pairing.Scheme):
		pairingURL, err = pairing.ParseURL(planned.Address)
		planned.Address, planned.Fingerprint, planned.SSHAuthSock = pairing.Scheme+pairingURL.Address, pairingURL.Fingerprint, ""
	default:
		err = api.Errorf(api.CodeInvalid, "That is neither a pairing URL nor an SSH address, nor that of a cluster.").
			Then("Give ssh://HOST, k8s://CONTEXT/NAMESPACE, or the pairing URL that `paddock pair` prints on the server.")
	}
	if err == nil {
		err = checkName(request.Name)
	}
	return planned, pairingURL, err
}

// Add connects to a server, and stores it. Meanwhile it is listed as connecting.
func (r *Registry) Add(ctx context.Context, request api.AddRemote) (api.Remote, error) {
	planned, pairingURL, err := plan(request)
	if err != nil {
		return api.Remote{}, err
	}
	if p := r.sameCluster(planned); p != nil {
		return r.changeCluster(ctx, p, request)
	}
	// The name is checked before the pairing URL is spent.
	p := r.newPeer(planned)
	replaced, err := r.claim(p)
	if err != nil {
		return api.Remote{}, err
	}
	if pairingURL.Token != "" {
		name, _ := os.Hostname() // only a label
		if planned.Token, err = pairing.Redeem(ctx, pairingURL, name); err == nil {
			p.update(func(s *status) { s.record = planned })
		}
	}
	var installed cluster.Installed
	if planned.isCluster() {
		installed, err = planned.cluster().Install(ctx, request.Cluster, p.tell)
	}
	if err == nil {
		go p.run()
		err = p.awaitAttempt(ctx, 0)
	}
	if err != nil {
		p.close()
		err = installed.Undo(ctx, err, p.tell)
	}
	r.editing.Lock()
	defer r.editing.Unlock()
	if err == nil {
		p.update(func(s *status) { s.added = true })
		err = r.saveRecords(replaced)
	}
	if err != nil {
		r.drop(p)
		return api.Remote{}, err
	}
	if replaced != nil {
		r.drop(replaced)
	}
	return p.Describe(), nil
}

// claim lists a new remote. It may stand in for one that is refused, which stays until the new one works.
func (r *Registry) claim(p *Peer) (replaced *Peer, err error) {
	defer r.Changed()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, other := range r.peers {
		if strings.EqualFold(other.Name, p.Name) {
			if replaced, err = other, other.holdsName(); err != nil {
				return nil, err
			}
		}
	}
	if len(r.peers) >= maxRemotes {
		return nil, api.Errorf(api.CodeConflict, "This computer has %d remotes already.", maxRemotes).Then("Remove one with `paddock remote rm`.")
	}
	if r.damage == nil {
		r.peers = append(r.peers, p)
	}
	return replaced, r.damage
}

// holdsName is nil if another remote may take this one's place.
func (p *Peer) holdsName() error {
	if s := p.read(); s.state == api.RemoteRefused && s.added {
		return nil
	}
	return api.Errorf(api.CodeConflict, "A remote named %s exists already.", p.Name).
		Then("Choose another name, or remove it with `paddock remote rm %s`.", p.Name)
}

func (r *Registry) drop(p *Peer) {
	defer r.Changed()
	p.close()
	_ = os.Remove(p.memoryPath()) // it may never have answered
	r.mu.Lock()
	defer r.mu.Unlock()
	r.peers = slices.DeleteFunc(r.peers, func(other *Peer) bool { return other == p })
}

// Remove forgets a remote, and gives up its token if the server can be told. Its sandboxes stay there.
func (r *Registry) Remove(ctx context.Context, name string) error {
	p, err := r.Find(name)
	if err != nil {
		return err
	}
	r.editing.Lock()
	defer r.editing.Unlock()
	if err := r.saveRecords(p); err != nil {
		return err
	}
	if s := p.read(); s.state == api.RemoteConnected && s.record.Token != "" {
		ctx, cancel := p.whileConnected(ctx)
		defer time.AfterFunc(3*time.Second, cancel).Stop()
		_ = p.Call(ctx, http.MethodDelete, LeavePath, nil, nil) // the server hangs up on it
		cancel()
	}
	r.drop(p)
	return nil
}

// Reconnect tries a remote now, and waits for the outcome.
func (r *Registry) Reconnect(ctx context.Context, name string, request api.Reconnect) (api.Remote, error) {
	p, err := r.Find(name)
	if err != nil {
		return api.Remote{}, err
	}
	switch stored := p.read().record; {
	case stored.overSSH() && request.SSHAuthSock != "" && stored.SSHAuthSock != request.SSHAuthSock:
		err = r.edit(p, func(stored *record) { stored.SSHAuthSock = request.SSHAuthSock })
	case stored.isCluster() && len(request.KubeEnv) > 0:
		err = r.renewLogin(p, request.KubeEnv)
	}
	if err == nil {
		err = p.connectNow(ctx)
	}
	return p.Describe(), err
}
