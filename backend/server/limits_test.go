package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

// The server has no parts, so a handler that ran would panic.
func TestEveryJSONBodyHasALimit(t *testing.T) {
	s, tried := New(Parts{WebAddress: webAddress}), 0
	oversize := strings.Repeat(" ", api.MaxMessage+1)
	for path, item := range s.api.OpenAPI().Paths {
		for _, op := range []*huma.Operation{item.Post, item.Put, item.Patch, item.Delete} {
			switch {
			case op == nil || op.RequestBody == nil || op.RequestBody.Content["application/json"] == nil:
			case op.MaxBodyBytes <= 0 || op.MaxBodyBytes > maxTransferRequest:
				t.Errorf("%s %s takes %d bytes", op.Method, path, op.MaxBodyBytes)
			case op.MaxBodyBytes == api.MaxMessage:
				tried++
				got := callWeb(s, op.Method+" "+path, oversize, "Authorization", "Bearer "+s.web.token)
				if got.Code != http.StatusRequestEntityTooLarge || !strings.Contains(got.Body.String(), string(api.CodeTooLarge)) {
					t.Errorf("%s %s: %d %s", op.Method, path, got.Code, got.Body)
				}
			}
		}
	}
	if tried == 0 {
		t.Error("no route was tried")
	}
}
