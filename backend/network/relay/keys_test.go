package relay

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

func zipped(text []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(text))
	w.Close()
	return packed.Bytes()
}

func TestEchoedKeyIsMasked(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		echo := []byte("<" + request.Header.Get("X-Key") + ">")
		w.Header().Set("X-Echo", string(echo))
		switch request.URL.Path {
		case "/hints":
			w.WriteHeader(http.StatusEarlyHints)
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			echo = zipped(echo)
		case "/trailer":
			w.Header().Set("Trailer", "X-Last")
			defer w.Header().Set("X-Last", string(echo))
		case "/range":
			http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(echo))
			return
		}
		must(w.Write(echo))
	})
	local := onComputer(r.plain.Listener)
	r.allow(nil, "api.example.com", local)
	for _, server := range []string{"https://api.example.com", "http://" + local} {
		for _, path := range []string{"/", "/hints", "/gzip", "/trailer", "/range"} {
			var hints string
			ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got1xxResponse: func(_ int, header textproto.MIMEHeader) error {
				hints = fmt.Sprint(header)
				return nil
			}})
			got, want := r.do(request(server+path, "Range", "bytes=0-12").WithContext(ctx)), "<"+placeholder+">"
			if got.body != want || got.header.Get("X-Echo") != want || strings.Contains(fmt.Sprint(got, hints), testKey) {
				t.Errorf("%s%s: %+v %s", server, path, got, hints)
			}
		}
	}
}

func TestReplyThatCannotBeCheckedIsRefused(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		w.Header()["Content-Encoding"] = strings.Split(request.URL.RawQuery, "+")
		if request.URL.Path == "/unchanged" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		must(w.Write(zipped(zipped([]byte(testKey)))))
	})
	for path, want := range map[string]int{
		"/?br": 502, "/?gzip+gzip": 502, "/?identity+gzip": 502, "/unchanged?gzip": 304, "/unchanged?br": 304,
	} {
		if got := r.do(request("https://api.example.com" + path)); got.status != want {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestOnlyAWebSocketUpgradeGoesOutWithAKey(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) { fmt.Fprint(w, request.Header.Get("Upgrade")) })
	local := onComputer(r.plain.Listener)
	r.allow(nil, local)
	for protocol, want := range map[string]string{"websocket": "websocket", "h2c": ""} {
		if got := r.do(request("http://"+local, "Connection", "Upgrade", "Upgrade", protocol)); got.body != want {
			t.Errorf("%s: %+v", protocol, got)
		}
	}
}

func TestKeyGoesIntoBasicAuthAndItsEchoIsMasked(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		user, password, _ := request.BasicAuth()
		fmt.Fprintf(w, "%t %s %s", user == "git" && password == testKey, password, strings.TrimRight(request.Header.Get("Authorization"), "="))
	})
	asked := request("https://api.example.com")
	asked.SetBasicAuth("git", placeholder)
	if got := r.do(asked); got.body != "true "+placeholder+" "+strings.TrimRight(asked.Header.Get("Authorization"), "=") {
		t.Errorf("%+v", got)
	}
}

type readOnly struct {
	io.Reader
	io.WriteCloser
}
