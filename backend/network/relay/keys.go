package relay

import (
	"encoding/base64"
	"net/http"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

// swap is a text with a key in it, and what the sandbox sees in its place.
type swap struct {
	real, shown string
	workspace   string // is named in each request that uses the key
}

// keyring is the keys that belong to the host of one request.
type keyring []swap

func newKeyring(secrets []secret.Secret) (k keyring) {
	for _, key := range secrets {
		k = append(k, swap{key.Value, secret.Placeholder(key.Env), key.Workspace})
	}
	return k
}

func (k keyring) fill(text string) string {
	for _, key := range k {
		text = strings.ReplaceAll(text, key.shown, key.real)
	}
	return text
}

// insert puts the keys in place of their placeholders, in headers only: a key
// in a path or a body could be stored where the agent can read it back.
func (k *keyring) insert(header http.Header) {
	if len(*k) == 0 {
		return
	}
	for _, key := range *k {
		if key.workspace != "" && strings.Contains(header.Get("X-Api-Key")+header.Get("Authorization"), key.shown) {
			header.Set(api.WorkspaceHeader, key.workspace)
		}
	}
	for _, values := range header {
		for i := range values {
			values[i] = k.fill(values[i])
		}
	}
	if scheme, shown, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Basic") {
		login, err := base64.StdEncoding.DecodeString(shown)
		if filled := k.fill(string(login)); err == nil && filled != string(login) {
			encoded := base64.StdEncoding.EncodeToString([]byte(filled))
			header.Set("Authorization", "Basic "+encoded)
			*k = append(*k, swap{real: strings.TrimRight(encoded, "="), shown: strings.TrimRight(shown, "=")})
		}
	}
	// The reply must be whole and readable, for conceal.
	header.Set("Accept-Encoding", "identity")
	header.Del("Range")                    // a key could be fetched in pieces
	header.Del("Sec-WebSocket-Extensions") // compression
	if !strings.EqualFold(header.Get("Upgrade"), "websocket") {
		header.Del("Upgrade")
		header.Del("Connection")
	}
}
