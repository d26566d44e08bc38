package server

import (
	"strings"
	"testing"
)

func TestAKeysHostCanBePastedAsAnAddress(t *testing.T) {
	for given, want := range map[string]string{
		"https://API.example.com/v1/charges?limit=3": "api.example.com", "https://me:pw@api.example.com:8443/": "api.example.com:8443",
		"http://localhost:4000/v1": "host.paddock.internal:4000", "api.example.com": "api.example.com",
		"http://api.example.com": "", "https://*.example.com": "", "https://": "", "ftp://me:pw@example.com": "",
	} {
		hosts, err := keyHosts([]string{" " + given + " "})
		if strings.Join(hosts, " ") != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "pw") {
			t.Errorf("%s: %v, %v", given, hosts, err)
		}
	}
}
