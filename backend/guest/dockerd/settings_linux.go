package dockerd

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
)

const (
	// settingsDir is the agent's. Docker 20 writes a key there.
	settingsDir = "/etc/docker"
	ownSettings = settingsDir + "/daemon.json"
)

// settings joins the sandbox's own daemon.json with what the engine needs here. Flags would clash with that file.
func settings(own []byte, redirects bool) ([]byte, error) {
	joined := object{"log-level": "warn"}
	if own = bytes.TrimSpace(bytes.TrimPrefix(own, []byte("\ufeff"))); len(own) > 0 {
		var read object
		if err := json.Unmarshal(own, &read); err != nil {
			return nil, fmt.Errorf("%s is not a JSON object: %w", ownSettings, err)
		}
		maps.Copy(joined, read)
	}
	insecure, _ := joined["insecure-registries"].([]any)
	delete(joined, "hosts")
	maps.Copy(joined, object{
		"rootless": true, "data-root": dataDir, "exec-root": "/run/docker", "pidfile": runDir + "/pid",
		"userland-proxy": true, "userland-proxy-path": shimDir + "/docker-proxy", "iptables": redirects, "ip6tables": false,
		"host-gateway-ip":     Sandbox.String(),
		"insecure-registries": append(insecure, Computer.String()+"/32"), // as Docker treats any on its computer's loopback
	})
	return json.Marshal(joined)
}
