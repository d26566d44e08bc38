package relay

import (
	"crypto/x509"
	"encoding/pem"
	"os/exec"
)

// systemAuthorities are those that were added to the system's keychain, and that macOS trusts.
func systemAuthorities() (bundle []byte) {
	listed, _ := exec.Command("/usr/bin/security", "find-certificate", "-a", "-p", "/Library/Keychains/System.keychain").Output()
	for block, rest := pem.Decode(listed); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err == nil && certificate.IsCA {
			if _, err := certificate.Verify(x509.VerifyOptions{}); err == nil {
				bundle = append(bundle, pem.EncodeToMemory(block)...)
			}
		}
	}
	return bundle
}
