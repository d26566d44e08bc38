package relay

import (
	"strings"

	"paddock/backend/api"
)

// PublicPattern returns the normal form of a host that a project may ask for: one site, or the names below it, on the internet.
func PublicPattern(text string) (string, error) {
	p, err := parsePattern(text)
	switch name := strings.TrimPrefix(p.Host, anything+"."); {
	case err != nil:
		return "", err
	case classOfHost(name) != public || strings.HasSuffix("."+name, ".localhost"):
		return "", api.Errorf(api.CodeInvalid, "%.80q is not on the internet.", text).Then("Allow it yourself, with `paddock net allow`.")
	case !strings.ContainsAny(name, ".:"):
		return "", api.Errorf(api.CodeInvalid, "%.80q names no single site.", text).Then("Write one like example.com or *.example.com.")
	}
	return p.String(), nil
}
