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
	*Door
	folder string
}

func listen(t *testing.T, folder string) server {
	door, err := Listen(OpenBook(folder, func() {}), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	hub := new(resumable.Hub)
	go door.Serve(func(welcome context.Context, w http.ResponseWriter, request *http.Request, id string) error { //nolint:errcheck // it is closed
		return hub.Admit(welcome, w, request, id, http.NotFoundHandler())
	})
	t.Cleanup(door.Close)
	t.Cleanup(hub.Close)
	return server{t, door, folder}
}

func (s server) link() Link {
	invitation, err := s.Invite(api.Invite{})
	link, unread := ParseLink(invitation.Link)
	if err != nil || unread != nil {
		s.Fatal(err, unread)
	}
	return link
}

func (s server) pair(link Link) string {
	token, err := Redeem(s.Context(), link, "lap\x1b[2Ktop")
	if err != nil {
		s.Fatal(err)
	}
	return token
}

func (s server) enter(fingerprint, token string) (lost <-chan struct{}, err error) {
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
	link := s.link()
	var paired atomic.Int32
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			if _, err := Redeem(t.Context(), link, "laptop"); err == nil {
				paired.Add(1)
			}
		})
	}
	if racers.Wait(); paired.Load() != 1 {
		t.Errorf("one link paired %d devices", paired.Load())
	}
	says[string](t, "used already")(Redeem(t.Context(), link, ""))
	link.Token = strings.Repeat("A", 26)
	says[string](t, "its token is wrong")(Redeem(t.Context(), link, ""))
	link.Token, _ = s.book.invite(time.Now().Add(-time.Second))
	says[string](t, "has expired")(Redeem(t.Context(), link, ""))
}

func TestATokenIsStoredHashedAndWorksUntilItIsRevoked(t *testing.T) {
	first := listen(t, t.TempDir())
	link, unused := first.link(), first.link()
	token, other := first.pair(link), first.pair(first.link())
	stored, _ := os.ReadFile(first.book.path)
	for _, secret := range []string{token, link.Token, unused.Token} {
		if len(stored) == 0 || strings.Contains(string(stored), secret) {
			t.Errorf("the book holds a token: %s", stored)
		}
	}

	s := listen(t, first.folder) // as after a restart
	says[<-chan struct{}](t, "its token is wrong")(s.enter(link.Fingerprint, unused.Token))
	lost, err := s.enter(link.Fingerprint, token)
	device := s.book.Devices()[0]
	if err != nil || !device.Connected || device.Name != `lap\x1b[2Ktop` {
		t.Fatal(err, device)
	}
	if err := s.book.Revoke(device.ID); err != nil {
		t.Fatal(err)
	}
	<-lost
	says[<-chan struct{}](t, "was revoked")(s.enter(link.Fingerprint, token))
	if _, err := s.enter(link.Fingerprint, other); err != nil {
		t.Error("another device:", err)
	}
}

func TestAnotherCertificateGetsNoToken(t *testing.T) {
	s, impostor := listen(t, t.TempDir()), listen(t, t.TempDir())
	link := s.link()
	link.Address = impostor.Address()
	says[string](t, "has changed")(Redeem(t.Context(), link, ""))
	if impostor.limiter.failures != nil {
		t.Error("the impostor got a request")
	}
}

func TestFailuresAreLimitedButPairedDevicesPass(t *testing.T) {
	s := listen(t, t.TempDir())
	link, later := s.link(), s.link()
	token := s.pair(link)
	s.limiter.since = time.Now().Add(time.Hour) // however slow this test is
	for range maxFailures {
		says[<-chan struct{}](t, "its token is wrong")(s.enter(link.Fingerprint, "guess"))
	}
	says[<-chan struct{}](t, "too many failed attempts")(s.enter(link.Fingerprint, "guess"))
	says[string](t, "too many failed attempts")(Redeem(t.Context(), later, ""))
	if _, err := s.enter(link.Fingerprint, token); err != nil {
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
		says[*Door](t, path)(Listen(OpenBook(filepath.Dir(path), func() {}), "127.0.0.1:0"))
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
		if got, _, err := linkAddress(c.listening, c.request, own); got != c.want || err != nil {
			t.Errorf("%+v: %s, %v", c, got, err)
		}
	}
	if _, _, err := linkAddress("[::]:7443", api.Invite{Address: "https://tower.example/"}, own); err == nil {
		t.Error("a web address was taken")
	}
}

func TestALinkIsReadAsItIsPasted(t *testing.T) {
	link := Link{Address: "[2001:db8::5]:7443", Token: strings.Repeat("A", 26), Fingerprint: digest(nil)}
	text := link.String()
	if got, err := ParseLink(" '" + text[:40] + "\r\n" + text[40:] + "'\n"); got != link {
		t.Error(got, err)
	}
	says[Link](t, "not a whole pairing link")(ParseLink(text[:len(text)-1]))
}
