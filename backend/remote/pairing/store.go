package pairing

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/text/visible"
)

const (
	maxDevices = 100
	// Spent pairing URLs and revoked tokens are remembered, so that a refusal can say which it was.
	maxRemembered = 100
	maxName       = 64
)

const pairAgain = "Run `paddock pair` on the server, and add it with the new pairing URL."

var (
	errWrongURL   = api.Errorf(api.CodeUnauthorized, "The server does not know this pairing URL: its token is wrong.").Then(pairAgain)
	errUsedURL    = api.Errorf(api.CodeUnauthorized, "This pairing URL was used already, and works only once.").Then(pairAgain)
	errOldURL     = api.Errorf(api.CodeUnauthorized, "This pairing URL has expired.").Then(pairAgain)
	errWrongToken = api.Errorf(api.CodeUnauthorized, "The server does not know this device: its token is wrong.").Then(pairAgain)
	errRevoked    = api.Errorf(api.CodeUnauthorized, "This device's token was revoked on the server.").Then(pairAgain)
)

type device struct {
	api.Device
	Hash string `json:"hash"`
}

type invitation struct {
	Hash    string    `json:"hash"`
	Expires time.Time `json:"expires"`
	Used    bool      `json:"used,omitempty"`
}

type records struct {
	Devices     []device     `json:"devices"`
	Invitations []invitation `json:"links"`
	Revoked     []string     `json:"revoked"`
}

// presence is what is known of a device only while the service runs.
type presence struct {
	authorized  context.Context
	end         context.CancelFunc
	connections int
}

// Store keeps the paired devices and the pairing URLs that were given out. It stores no token, only hashes.
type Store struct {
	path    string
	changed func()

	mu      sync.Mutex // guards all below, and the file
	records records
	present map[string]*presence
	damage  error
}

// OpenStore reads the store in a folder. One that is damaged admits nobody, and says so when it is used.
func OpenStore(folder string, changed func()) *Store {
	s := &Store{path: filepath.Join(folder, "devices.json"), changed: changed, present: map[string]*presence{}}
	content, err := os.ReadFile(s.path)
	if err == nil {
		err = json.Unmarshal(content, &s.records)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.records, s.damage = records{}, api.Errorf(api.CodeInvalid, "The paired devices in %s cannot be read: %v.", s.path, err).
			Then("Restore that file, or delete it and pair each device again. Then start Paddock anew.")
	}
	return s
}

// edit changes a copy of the records, which counts once it is on disk. The caller holds mu.
func (s *Store) edit(change func(*records)) error {
	if s.damage != nil {
		return s.damage
	}
	next := records{slices.Clone(s.records.Devices), slices.Clone(s.records.Invitations), slices.Clone(s.records.Revoked)}
	change(&next)
	next.Invitations = next.Invitations[max(0, len(next.Invitations)-maxRemembered):]
	next.Revoked = next.Revoked[max(0, len(next.Revoked)-maxRemembered):]
	content, err := json.MarshalIndent(next, "", "  ")
	if err == nil {
		err = atomicfile.Write(s.path, content, 0o600)
	}
	if err == nil {
		s.records = next
		s.changed()
	}
	return err
}

func (s *Store) invite(expires time.Time) (token string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token = rand.Text()
	return token, s.edit(func(p *records) {
		p.Invitations = append(p.Invitations, invitation{Hash: digest([]byte(token)), Expires: expires})
	})
}

// redeem exchanges a pairing URL's token for a device's own.
func (s *Store) redeem(pairingURL, name string) (token string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash, now := digest([]byte(pairingURL)), time.Now().UTC()
	at := slices.IndexFunc(s.records.Invitations, func(it invitation) bool { return it.Hash == hash })
	switch {
	case at < 0:
		return "", errWrongURL
	case s.records.Invitations[at].Used:
		return "", errUsedURL
	case now.After(s.records.Invitations[at].Expires):
		return "", errOldURL
	case len(s.records.Devices) >= maxDevices:
		return "", api.Errorf(api.CodeConflict, "The server has %d paired devices already.", maxDevices).
			Then("Revoke one there with `paddock devices revoke`.")
	}
	shown := []rune(visible.Text(name))
	token = rand.Text() + rand.Text()
	paired := api.Device{ID: strings.ToLower(rand.Text()[:8]), Name: string(shown[:min(len(shown), maxName)]), PairedAt: now, LastSeen: now}
	return token, s.edit(func(p *records) {
		p.Invitations[at].Used, p.Devices = true, append(p.Devices, device{paired, digest([]byte(token))})
	})
}

// authenticate admits a token's device until it is revoked, which ends authorized.
func (s *Store) authenticate(token string) (id string, authorized context.Context, leave func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash := digest([]byte(token))
	at := slices.IndexFunc(s.records.Devices, func(it device) bool { return it.Hash == hash })
	switch {
	case slices.Contains(s.records.Revoked, hash):
		return "", nil, nil, errRevoked
	case at < 0:
		return "", nil, nil, errWrongToken
	}
	id = s.records.Devices[at].ID
	here := s.present[id]
	if here == nil {
		here = new(presence)
		here.authorized, here.end = context.WithCancel(context.Background())
		s.present[id] = here
	}
	s.countConnection(id, here, +1)
	return id, here.authorized, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.countConnection(id, here, -1)
	}, nil
}

// countConnection counts a connection that begins or ends. The caller holds mu.
func (s *Store) countConnection(id string, here *presence, connections int) {
	defer s.changed()
	here.connections += connections
	at := slices.IndexFunc(s.records.Devices, func(it device) bool { return it.ID == id })
	if at >= 0 && time.Since(s.records.Devices[at].LastSeen) > time.Minute {
		if err := s.edit(func(p *records) { p.Devices[at].LastSeen = time.Now().UTC() }); err != nil {
			slog.Warn("the time a device was last seen was not stored", "error", err)
		}
	}
}

// Devices lists the paired devices.
func (s *Store) Devices() []api.Device {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []api.Device{}
	for _, it := range s.records.Devices {
		here := s.present[it.ID]
		it.Connected = here != nil && here.connections > 0
		list = append(list, it.Device)
	}
	return list
}

// Revoke shuts a device out, and ends all that it has open.
func (s *Store) Revoke(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.records.Devices, func(it device) bool { return it.ID == id })
	if at < 0 {
		return api.Errorf(api.CodeNotFound, "No paired device has the id %.40q.", id).Then("See them with `paddock devices ls`.")
	}
	err := s.edit(func(p *records) {
		p.Revoked = append(p.Revoked, p.Devices[at].Hash)
		p.Devices = slices.Delete(p.Devices, at, at+1)
	})
	if here := s.present[id]; err == nil && here != nil {
		here.end()
		delete(s.present, id)
	}
	return err
}
