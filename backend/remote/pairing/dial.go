package pairing

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"paddock/backend/api"
	"paddock/backend/remote/resumable"
)

const dialTimeout = 10 * time.Second

var errOtherCertificate = errors.New("another certificate")

// Dial connects to a server, and sends nothing unless that has the certificate with this fingerprint.
func Dial(ctx context.Context, address, fingerprint string) (net.Conn, error) {
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTimeout}, Config: &tls.Config{
		MinVersion: tls.VersionTLS13, InsecureSkipVerify: true, // no authority vouches for it: the fingerprint does
		VerifyConnection: func(state tls.ConnectionState) error {
			if digest(state.PeerCertificates[0].Raw) != fingerprint {
				return errOtherCertificate
			}
			return nil
		},
	}}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	switch {
	case errors.Is(err, errOtherCertificate):
		return nil, api.Errorf(api.CodeUnauthorized, "The certificate at %s has changed: its fingerprint is not the pairing URL's. "+
			"Another machine may be posing as the server, so nothing was sent.", address).
			Then("If the server was set up anew, run `paddock pair` there, and add it with the new pairing URL.")
	case err != nil:
		if failed, ok := errors.AsType[*net.OpError](err); ok {
			err = failed.Err
		}
		return nil, api.Errorf(api.CodeUnavailable, "Paddock does not answer at %s (%v).", address, err).
			Then("Check that `paddock serve --listen` runs there, and that no firewall is in the way.")
	}
	return conn, nil
}

// Redeem spends a pairing URL, and returns the token of this device.
func Redeem(ctx context.Context, pairingURL URL, deviceName string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*dialTimeout)
	defer cancel()
	conn, err := Dial(ctx, pairingURL.Address, pairingURL.Fingerprint)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	// Two strings always encode.
	asked, _ := json.Marshal(exchange{Token: pairingURL.Token, Name: deviceName})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://paddock"+pairPath, bytes.NewReader(asked)) // the address is valid
	var given exchange
	response, _, err := resumable.Exchange(conn, request) //nolint:bodyclose // its connection is closed
	if err == nil {
		err = json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&given)
	}
	if _, worded := errors.AsType[*api.Error](err); err != nil && !worded {
		return "", api.Errorf(api.CodeLost, "The connection to %s broke while pairing.", pairingURL.Address).Then(pairAgain)
	}
	return given.Token, err
}
