package pairing

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/remote/resumable"
)

type server struct {
	*testing.T
	*Listener
	folder string
}

func listen(t *testing.T, folder string) server {
	listener, err := Listen(OpenStore(folder, func() {}), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	hub := new(resumable.Hub)
	admit := func(authorized context.Context, w http.ResponseWriter, request *http.Request, id string) error {
		return hub.Admit(authorized, w, request, id, http.NotFoundHandler())
	}
	go listener.Serve(admit) //nolint:errcheck // it is closed
	t.Cleanup(listener.Close)
	t.Cleanup(hub.Close)
	return server{t, listener, folder}
}

func (s server) pairingURL() URL {
	invitation, err := s.Invite(api.Invite{})
	pairingURL, unread := ParseURL(invitation.Link)
	if err != nil || unread != nil {
		s.Fatal(err, unread)
	}
	return pairingURL
}

func (s server) pair(pairingURL URL) string {
	token, err := Redeem(s.Context(), pairingURL, "lap\x1b[2Ktop")
	if err != nil {
		s.Fatal(err)
	}
	return token
}

func (s server) connect(fingerprint, token string) (lost <-chan struct{}, err error) {
	conn, err := Dial(s.Context(), s.Address(), fingerprint)
	if err != nil {
		return nil, err
	}
	joined, lost, err := resumable.Join(s.Context(), conn, http.Header{"Authorization": {"Bearer " + token}}, nil)
	if err == nil {
		s.Cleanup(func() { joined.Close() })
	}
	return lost, err
}

func says[T any](t *testing.T, words string) func(T, error) {
	return func(_ T, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), words) || api.AsError(err).Next == "" {
			t.Errorf("got %v, want %q and a next step", err, words)
		}
	}
}

func TestALinkPairsOneDeviceInTime(t *testing.T) {
	s := listen(t, t.TempDir())
	pairingURL := s.pairingURL()
	var paired atomic.Int32
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			if _, err := Redeem(t.Context(), pairingURL, "laptop"); err == nil {
				paired.Add(1)
			}
		})
	}
	if racers.Wait(); paired.Load() != 1 {
		t.Errorf("one pairing URL paired %d devices", paired.Load())
	}
	says[string](t, "used already")(Redeem(t.Context(), pairingURL, ""))
	pairingURL.Token = strings.Repeat("A", 26)
	says[string](t, "its token is wrong")(Redeem(t.Context(), pairingURL, ""))
	pairingURL.Token, _ = s.store.invite(time.Now().Add(-time.Second))
	says[string](t, "has expired")(Redeem(t.Context(), pairingURL, ""))
}

func TestATokenIsStoredHashedAndWorksUntilItIsRevoked(t *testing.T) {
	first := listen(t, t.TempDir())
	pairingURL, unused := first.pairingURL(), first.pairingURL()
	token, other := first.pair(pairingURL), first.pair(first.pairingURL())
	stored, _ := os.ReadFile(first.store.path)
	for _, secret := range []string{token, pairingURL.Token, unused.Token} {
		if len(stored) == 0 || strings.Contains(string(stored), secret) {
			t.Errorf("the store holds a token: %s", stored)
		}
	}

	s := listen(t, first.folder) // as after a restart
	says[<-chan struct{}](t, "its token is wrong")(s.connect(pairingURL.Fingerprint, unused.Token))
	lost, err := s.connect(pairingURL.Fingerprint, token)
	device := s.store.Devices()[0]
	if err != nil || !device.Connected || device.Name != `lap\x1b[2Ktop` {
		t.Fatal(err, device)
	}
	if err := s.store.Revoke(device.ID); err != nil {
		t.Fatal(err)
	}
	<-lost
	says[<-chan struct{}](t, "was revoked")(s.connect(pairingURL.Fingerprint, token))
	if _, err := s.connect(pairingURL.Fingerprint, other); err != nil {
		t.Error("another device:", err)
	}
}

func TestAnotherCertificateGetsNoToken(t *testing.T) {
	s, impostor := listen(t, t.TempDir()), listen(t, t.TempDir())
	pairingURL := s.pairingURL()
	pairingURL.Address = impostor.Address()
	says[string](t, "has changed")(Redeem(t.Context(), pairingURL, ""))
	if impostor.limiter.failures != nil {
		t.Error("the impostor got a request")
	}
}

func TestFailuresAreLimitedButPairedDevicesPass(t *testing.T) {
	s := listen(t, t.TempDir())
	pairingURL, later := s.pairingURL(), s.pairingURL()
	token := s.pair(pairingURL)
	s.limiter.since = time.Now().Add(time.Hour) // however slow this test is
	for range maxFailures {
		says[<-chan struct{}](t, "its token is wrong")(s.connect(pairingURL.Fingerprint, "guess"))
	}
	says[<-chan struct{}](t, "too many failed attempts")(s.connect(pairingURL.Fingerprint, "guess"))
	says[string](t, "too many failed attempts")(Redeem(t.Context(), later, ""))
	if _, err := s.connect(pairingURL.Fingerprint, token); err != nil {
		t.Error("a paired device:", err)
	}
	if err := s.limiter.attempt(callerOf("203.0.113.9:1"), func() error { return nil }); err != nil {
		t.Error("another address:", err)
	}
	s.limiter.mu.Lock()
	s.limiter.since = time.Now().Add(-failureSpan - time.Second)
	s.limiter.mu.Unlock()
	s.pair(later)
	if callerOf("[2001:db8::1]:1") != callerOf("[2001:db8::2]:2") {
		t.Error("one IPv6 network counts as many callers")
	}
}

func TestDamagedFilesAreNamedAndKept(t *testing.T) {
	for _, name := range []string{"devices.json", "server.pem"} {
		path := filepath.Join(t.TempDir(), name)
		_ = os.WriteFile(path, []byte("{half"), 0o600)
		says[*Listener](t, path)(Listen(OpenStore(filepath.Dir(path), func() {}), "127.0.0.1:0"))
		if kept, _ := os.ReadFile(path); string(kept) != "{half" {
			t.Errorf("%s was overwritten", name)
		}
	}
}

func TestALinkNamesAnAddressThatDevicesCanReach(t *testing.T) {
	own := []string{"203.0.113.5", "2001:db8::5"}
	for _, c := range []struct {
		listening string
		request   api.Invite
		want      string
	}{
		{"127.0.0.1:7443", api.Invite{Hint: own[1]}, "127.0.0.1:7443"},
		{"0.0.0.0:7443", api.Invite{}, "203.0.113.5:7443"},
		{"[::]:7443", api.Invite{Hint: own[1]}, "[2001:db8::5]:7443"},
		{"[::]:7443", api.Invite{Hint: "127.0.0.1"}, "203.0.113.5:7443"},
		{"[::]:7443", api.Invite{Address: "tower.example"}, "tower.example:7443"},
		{"[::]:7443", api.Invite{Address: "tower.example:443"}, "tower.example:443"},
	} {
		if got, _, err := urlAddress(c.listening, c.request, own); got != c.want || err != nil {
			t.Errorf("%+v: %s, %v", c, got, err)
		}
	}
	if _, _, err := urlAddress("[::]:7443", api.Invite{Address: "https://tower.example/"}, own); err == nil {
		t.Error("a web address was taken")
	}
}

func TestALinkIsReadAsItIsPasted(t *testing.T) {
	pairingURL := URL{Address: "[2001:db8::5]:7443", Token: strings.Repeat("A", 26), Fingerprint: digest(nil)}
	text := pairingURL.String()
	if got, err := ParseURL(" '" + text[:40] + "\r\n" + text[40:] + "'\n"); got != pairingURL {
		t.Error(got, err)
	}
	says[URL](t, "not a whole pairing URL")(ParseURL(text[:len(text)-1]))
}
