package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"time"
)

// Company is a certificate authority that only its own computers trust.
type Company struct {
	// PEM is the authority's certificate.
	PEM    []byte
	server tls.Certificate
}

// NewCompany makes an authority, and one certificate for all names of the loopback and for that address.
func NewCompany(address string) (*Company, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test company"}, NotBefore: from, NotAfter: until, IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageCertSign,
	}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	if err == nil {
		root, err = x509.ParseCertificate(rootDER)
	}
	if err != nil {
		return nil, err
	}
	serverKey, noKey := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	serverDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test server"}, NotBefore: from, NotAfter: until,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost", "host.paddock.internal"}, IPAddresses: []net.IP{net.ParseIP(address)},
	}, root, serverKey.Public(), key)
	return &Company{
		PEM:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootDER}),
		server: tls.Certificate{Certificate: [][]byte{serverDER}, PrivateKey: serverKey},
	}, errors.Join(noKey, err)
}

// Serve starts a server on the loopback, with HTTP/2 and the company's certificate.
func (c *Company) Serve(handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.TLS = true, &tls.Config{Certificates: []tls.Certificate{c.server}, NextProtos: []string{"h2", "http/1.1"}}
	server.StartTLS()
	return server
}
