package dockerd

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRootIsTheAgentAndNobodyIsTheSandboxsRootOrTheGuest(t *testing.T) {
	for _, c := range []struct {
		agent     int
		own, want string
	}{
		{1000, "0 0 4294967295\n", "[{0 1000 1} {1000 65535 1} {1 1 999} {1001 1001 64532} {65534 65534 1}]"},
		{0, "0 0 4294967295\n", "[{0 0 1} {1 1 65532} {65534 65534 1}]"},
		{1000, "0 1 1000\n1000 0 1\n1001 1001 64536\n", "[{0 1000 1} {1 1 999} {1000 65535 1} {1001 1001 64532} {65534 65534 1}]"},
		{200000, "0 0 4294967295\n", "[{0 200000 1} {1 1 65532} {65534 65534 1}]"},
		{1000, "0 1 1000\n1000 0 1\n1001 1001 9\n", "[{0 1000 1} {1 1 999} {1001 1001 9}]"},
	} {
		if got := fmt.Sprint(mapIDs(c.agent, c.own)); got != c.want {
			t.Errorf("agent %d in %q: %s", c.agent, c.own, got)
		}
	}
}

func TestAContainerIsFittedAndKeepsTheRest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.json")
	const config = `{"later": 18446744073709551615, "process": {"oomScoreAdj": 0, "env": ["SSL_CERT_FILE=/mine"]},
		"linux": {"resources": {}, "namespaces": [{"type": "pid"}, {"type": "cgroup"}]},
		"mounts": [{"type": "proc", "options": ["nodev"]}, {"type": "cgroup"}, {"type": "bind", "options": ["rbind", "rprivate"]}]}`
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := rewrite(path, fitContainer); err != nil {
		t.Fatal(err)
	}
	fitted, _ := os.ReadFile(path)
	for part, wanted := range map[string]bool{
		"18446744073709551615": true, `"pid"`: true, `["nodev","ro"]`: true, `["rbind","rslave"]`: true,
		"SSL_CERT_FILE=/mine": true, "PIP_CERT=" + givenBundle: true, "trustStore=" + givenJavaStore: true,
		`"SSL_CERT_FILE=` + givenBundle: false, "cgroup": false, "resources": false, "oomScoreAdj": false,
	} {
		if strings.Contains(string(fitted), part) != wanted {
			t.Errorf("%s should be there: %t\n%s", part, wanted, fitted)
		}
	}
}

func TestTheSandboxsOwnSettingsAreJoinedIn(t *testing.T) {
	own := "\ufeff{\"insecure-registries\": [\"hub.example\"], \"data-root\": \"/elsewhere\", \"debug\": true}\r\n"
	joined, err := settings([]byte(own), true)
	var read object
	if err != nil || json.Unmarshal(joined, &read) != nil {
		t.Fatal(err, string(joined))
	}
	if got := fmt.Sprint(read["insecure-registries"], read["data-root"], read["debug"]); got != "[hub.example 198.19.0.3/32]"+dataDir+"true" {
		t.Error(got)
	}
}
