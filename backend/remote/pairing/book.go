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
	// Spent links and revoked tokens are remembered, so that a refusal can say which it was.
	maxRemembered = 100
	maxName       = 64
)

const pairAgain = "Run `paddock pair` on the server, and add it with the new link."

var (
	errWrongLink  = api.Errorf(api.CodeUnauthorized, "The server does not know this link: its token is wrong.").Then(pairAgain)
	errUsedLink   = api.Errorf(api.CodeUnauthorized, "This link was used already, and a link works only once.").Then(pairAgain)
	errOldLink    = api.Errorf(api.CodeUnauthorized, "This link has expired.").Then(pairAgain)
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

type pages struct {
	Devices []device     `json:"devices"`
	Links   []invitation `json:"links"`
	Revoked []string     `json:"revoked"`
}

// presence is what is known of a device only while the service runs.
type presence struct {
	welcome     context.Context
	end         context.CancelFunc
	connections int
}

// Book keeps the paired devices and the links that were given out. It stores no token, only hashes.
type Book struct {
	path    string
	changed func()

	mu      sync.Mutex // guards all below, and the file
	pages   pages
	present map[string]*presence
	damage  error
}

// OpenBook reads the book in a folder. One that is damaged admits nobody, and says so when it is used.
func OpenBook(folder string, changed func()) *Book {
	b := &Book{path: filepath.Join(folder, "devices.json"), changed: changed, present: map[string]*presence{}}
	content, err := os.ReadFile(b.path)
	if err == nil {
		err = json.Unmarshal(content, &b.pages)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.pages, b.damage = pages{}, api.Errorf(api.CodeInvalid, "The paired devices in %s cannot be read: %v.", b.path, err).
			Then("Restore that file, or delete it and pair each device again. Then start Paddock anew.")
	}
	return b
}

// edit changes a copy of the pages, which counts once it is on disk. The caller holds mu.
func (b *Book) edit(change func(*pages)) error {
	if b.damage != nil {
		return b.damage
	}
	next := pages{slices.Clone(b.pages.Devices), slices.Clone(b.pages.Links), slices.Clone(b.pages.Revoked)}
	change(&next)
	next.Links, next.Revoked = next.Links[max(0, len(next.Links)-maxRemembered):], next.Revoked[max(0, len(next.Revoked)-maxRemembered):]
	content, err := json.MarshalIndent(next, "", "  ")
	if err == nil {
		err = atomicfile.Write(b.path, content, 0o600)
	}
	if err == nil {
		b.pages = next
		b.changed()
	}
	return err
}

func (b *Book) invite(expires time.Time) (token string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	token = rand.Text()
	return token, b.edit(func(p *pages) { p.Links = append(p.Links, invitation{Hash: digest([]byte(token)), Expires: expires}) })
}

// redeem exchanges a link's token for a device's own.
func (b *Book) redeem(link, name string) (token string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	hash, now := digest([]byte(link)), time.Now().UTC()
	at := slices.IndexFunc(b.pages.Links, func(it invitation) bool { return it.Hash == hash })
	switch {
	case at < 0:
		return "", errWrongLink
	case b.pages.Links[at].Used:
		return "", errUsedLink
	case now.After(b.pages.Links[at].Expires):
		return "", errOldLink
	case len(b.pages.Devices) >= maxDevices:
		return "", api.Errorf(api.CodeConflict, "The server has %d paired devices already.", maxDevices).Then("Revoke one there with `paddock devices revoke`.")
	}
	shown := []rune(visible.Text(name))
	token = rand.Text() + rand.Text()
	paired := api.Device{ID: strings.ToLower(rand.Text()[:8]), Name: string(shown[:min(len(shown), maxName)]), PairedAt: now, LastSeen: now}
	return token, b.edit(func(p *pages) {
		p.Links[at].Used, p.Devices = true, append(p.Devices, device{paired, digest([]byte(token))})
	})
}

// enter admits a token's device until it is revoked, which ends welcome.
func (b *Book) enter(token string) (id string, welcome context.Context, leave func(), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	hash := digest([]byte(token))
	at := slices.IndexFunc(b.pages.Devices, func(it device) bool { return it.Hash == hash })
	switch {
	case slices.Contains(b.pages.Revoked, hash):
		return "", nil, nil, errRevoked
	case at < 0:
		return "", nil, nil, errWrongToken
	}
	id = b.pages.Devices[at].ID
	here := b.present[id]
	if here == nil {
		here = new(presence)
		here.welcome, here.end = context.WithCancel(context.Background())
		b.present[id] = here
	}
	b.note(id, here, +1)
	return id, here.welcome, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.note(id, here, -1)
	}, nil
}

// note counts a connection that begins or ends. The caller holds mu.
func (b *Book) note(id string, here *presence, connections int) {
	defer b.changed()
	here.connections += connections
	at := slices.IndexFunc(b.pages.Devices, func(it device) bool { return it.ID == id })
	if at >= 0 && time.Since(b.pages.Devices[at].LastSeen) > time.Minute {
		if err := b.edit(func(p *pages) { p.Devices[at].LastSeen = time.Now().UTC() }); err != nil {
			slog.Warn("a device's visit was not noted", "error", err)
		}
	}
}

// Devices lists the paired devices.
func (b *Book) Devices() []api.Device {
	b.mu.Lock()
	defer b.mu.Unlock()
	list := []api.Device{}
	for _, it := range b.pages.Devices {
		here := b.present[it.ID]
		it.Connected = here != nil && here.connections > 0
		list = append(list, it.Device)
	}
	return list
}

// Revoke shuts a device out, and ends all that it has open.
func (b *Book) Revoke(id string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.IndexFunc(b.pages.Devices, func(it device) bool { return it.ID == id })
	if at < 0 {
		return api.Errorf(api.CodeNotFound, "No paired device has the id %.40q.", id).Then("See them with `paddock devices ls`.")
	}
	err := b.edit(func(p *pages) {
		p.Revoked = append(p.Revoked, p.Devices[at].Hash)
		p.Devices = slices.Delete(p.Devices, at, at+1)
	})
	if here := b.present[id]; err == nil && here != nil {
		here.end()
		delete(b.present, id)
	}
	return err
}
