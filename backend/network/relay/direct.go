package relay

import (
	"crypto/tls"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

// KeysFor picks the keys that may be sent to an address: those bound to its host, and only encrypted unless that is this computer.
func KeysFor(address string, keys []secret.Secret) []secret.Secret {
	target, parsed, err := ParseURL(address)
	if err != nil || parsed.Scheme != "https" && target.Host != ComputerHost {
		return nil
	}
	return Grant{Secrets: keys}.secretsFor(target)
}

// Direct is the service's own way to a server that the person chose. It follows the computer's proxy and
// authorities as the relay does, and no sandbox's rules. Close its idle connections when done.
func (r *Relay) Direct(withKey bool) *http.Transport {
	return &http.Transport{
		// This is asked for every request, and a port can become a sandbox's at any time.
		Proxy: func(request *http.Request) (*url.URL, error) {
			target, _, err := ParseURL(request.URL.String())
			if err != nil {
				return nil, err
			}
			if port, _ := strconv.Atoi(target.Port); withKey && target.Host == ComputerHost && r.forwarded(port) {
				return nil, api.Errorf(api.CodeForbidden, "Port %d leads into a sandbox, and no key goes there.", port).
					Then("Use another address, or remove the key.")
			}
			return r.upstream(request.URL.Scheme, target)
		},
		DialContext: r.dialDirect, TLSClientConfig: &tls.Config{RootCAs: r.roots()}, TLSHandshakeTimeout: dialTimeout, ForceAttemptHTTP2: true,
	}
}
