package pairing

import (
	"net"
	"strings"
	"testing"
)

// A pairing URL that is accepted has an address to dial, and reads back from how it is written, also when that is wrapped.
// No error quotes one.
func FuzzParseURL(f *testing.F) {
	secrets := "/" + strings.Repeat("0f", 32) + "/ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for _, address := range []string{"server.example.com:7443", "[::1]:1", "a@b:01", "::1:80", "[a]:65535", "%41:1"} {
		f.Add(Scheme+address+secrets, byte(20))
	}
	f.Add("\ufeff\"PADDOCK://h:1"+secrets+"/?x#y\"\r\n", byte(0))
	_, refusal := ParseURL("")
	f.Fuzz(func(t *testing.T, text string, wrapAt byte) {
		pairingURL, err := ParseURL(text)
		if err != nil {
			if err.Error() != refusal.Error() {
				t.Errorf("the error depends on the text: %v", err)
			}
			return
		}
		if host, _, err := net.SplitHostPort(pairingURL.Address); err != nil || host == "" || len(pairingURL.Fingerprint) != 64 ||
			len(pairingURL.Token) != 26 {
			t.Errorf("%q gives %#v", text, pairingURL)
		}
		written := pairingURL.String()
		at := int(wrapAt) % len(written)
		if again, err := ParseURL(written[:at] + "\r\n  " + written[at:]); again != pairingURL || err != nil {
			t.Errorf("%q gives %#v, and that gives %#v: %v", text, pairingURL, again, err)
		}
	})
}
