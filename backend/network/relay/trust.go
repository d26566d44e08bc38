package relay

import (
	"crypto/x509"
	"encoding/pem"
	"os"
	"slices"
	"sync"

	"paddock/backend/link"
)

// Environment sends a sandbox's programs through the relay, and makes them trust what the computer trusts.
func Environment() []string {
	env := []string{
		"no_proxy=localhost,127.0.0.1,::1,0.0.0.0", "NO_PROXY=localhost,127.0.0.1,::1,0.0.0.0", "NODE_USE_ENV_PROXY=1",
		"NODE_EXTRA_CA_CERTS=" + link.ExtraCAs, "APT_CONFIG=" + link.AptConfig,
	}
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, name+"=http://"+link.ProxyAddr)
	}
	for _, name := range link.BundleVariables {
		env = append(env, name+"="+link.CABundle)
	}
	return env
}

// Authorities are the certificates that a sandbox should trust: the relay's and the computer's.
func (r *Relay) Authorities() []byte { return append(computerAuthorities(), r.authority.pem...) }

var installedAuthorities = sync.OnceValue(systemAuthorities)

// computerAuthorities are the certificates in this computer's bundles, a
// company's own among them. Anything else in those files is left out.
func computerAuthorities() []byte {
	const most = 600 << 10 // they travel in one frame
	paths := []string{os.Getenv("NODE_EXTRA_CA_CERTS")}
	for _, name := range link.BundleVariables {
		paths = append(paths, os.Getenv(name))
	}
	contents := [][]byte{installedAuthorities()}
	paths = append(paths, "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
	for _, path := range slices.Compact(paths) {
		content, _ := os.ReadFile(path)
		contents = append(contents, content)
	}
	var bundle []byte
	seen := map[string]bool{}
	for _, content := range contents {
		for block, rest := pem.Decode(content); block != nil && len(bundle) < most; block, rest = pem.Decode(rest) {
			if block.Type == "CERTIFICATE" && !seen[string(block.Bytes)] {
				seen[string(block.Bytes)] = true
				bundle = append(bundle, pem.EncodeToMemory(block)...)
			}
		}
	}
	return bundle
}

// computerRoots are the authorities that the relay itself trusts.
func computerRoots() *x509.CertPool {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(computerAuthorities())
	return pool
}
