package pairing

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

// loadCertificate makes one at first. A damaged one is never replaced, since that shuts every device out.
func loadCertificate(path string) (tls.Certificate, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if content, err = newCertificate(); err == nil {
			err = atomicfile.Write(path, content, 0o600)
		}
	}
	if err != nil {
		return tls.Certificate{}, err
	}
	certificate, err := tls.X509KeyPair(content, content)
	if err != nil {
		return certificate, api.Errorf(api.CodeInvalid, "The server's certificate in %s is damaged.", path).
			Then("Restore that file, or delete it and pair each device again.")
	}
	return certificate, nil
}

func newCertificate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// Devices trust its fingerprint alone, so it names no host and need not expire.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Paddock"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(100, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), err
}
