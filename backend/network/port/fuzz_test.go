package port

import (
	"strings"
	"testing"

	"paddock/backend/text/visible"
)

// A page that a guest may offer is on the web, shows on a card as it is, and names the host that follows its scheme.
func FuzzParsePage(f *testing.F) {
	for _, address := range []string{
		"https://example.com/login?redirect_uri=http%3A%2F%2Flocalhost%3A1455%2Fback", "HTTP://[::1]:80#@b",
		"http://localhost:99999", "http:///a", "https://a%2eb/", "http://[::1%25a]/",
	} {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		page, err := ParsePage(address)
		if err != nil {
			return
		}
		scheme, rest, _ := strings.Cut(page.Address, "://")
		authority := rest[:strings.IndexAny(rest+"/", "/?#")]
		if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" || authority != page.Host || page.Host == "" {
			t.Errorf("%q is said to open %q", address, page.Host)
		}
		if shown := page.Address + page.Reason(); visible.Text(shown) != shown ||
			min(page.Callback, page.own) < 0 || max(page.Callback, page.own) > 65535 {
			t.Errorf("%q gives %+v", address, page)
		}
	})
}
