// Package pairing lets a device in over TLS: the server's certificate, the pairing URLs
// that carry its fingerprint, and the tokens that they are exchanged for.
package pairing

import (
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"paddock/backend/api"
)

// Scheme begins a pairing URL.
const Scheme = "paddock://"

// URL is all that a device needs to pair.
type URL struct {
	Address     string // HOST:PORT
	Token       string
	Fingerprint string // SHA-256 of the certificate, in hex
}

// String needs no quotes in a shell.
func (u URL) String() string { return Scheme + u.Address + "/" + u.Fingerprint + "/" + u.Token }

// ParseURL reads a pairing URL as it is pasted, with any quotes, spaces and line breaks.
func ParseURL(text string) (URL, error) {
	text = strings.Trim(strings.Join(strings.Fields(text), ""), "\"'<>`\ufeff")
	if address, err := url.Parse(text); err == nil && address.Scheme+"://" == Scheme && checkAddress(address.Host) == nil {
		if parts := regexp.MustCompile(`^/([0-9a-f]{64})/([0-9A-Za-z]{26})/?$`).FindStringSubmatch(address.Path); parts != nil {
			return URL{Address: address.Host, Fingerprint: parts[1], Token: parts[2]}, nil
		}
	}
	// Not quoted: it may hold a token.
	return URL{}, api.Errorf(api.CodeInvalid, "That is not a whole pairing URL.").
		Then("Copy all of the line that `paddock pair` prints on the server.")
}

func checkAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	number, notPort := strconv.ParseUint(port, 10, 16)
	if err != nil || notPort != nil || number == 0 || !regexp.MustCompile(`^[0-9A-Za-z_.:-]{1,253}$`).MatchString(host) {
		return api.Errorf(api.CodeInvalid, "%.80q is not an address.", address).
			Then("Write one like server.example.com or server.example.com:7443.")
	}
	return nil
}

// digest is a certificate's fingerprint, or what is stored of a token. A token is random, so it needs no salt.
func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
