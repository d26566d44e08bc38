package relay

import (
	"net/http"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

func TestAWorkspaceGoesWithItsKeyAlone(t *testing.T) {
	keys := newKeyring([]secret.Secret{{Secret: api.Secret{Env: "TEST_KEY", Workspace: "wrkspc_01MadeUp"}, Value: testKey}})
	for sent, want := range map[[2]string]string{
		{"X-Api-Key", placeholder}: "wrkspc_01MadeUp", {"Authorization", "Bearer " + placeholder}: "wrkspc_01MadeUp",
		{"Authorization", "Bearer a-login"}: "",
	} {
		header := http.Header{sent[0]: {sent[1]}}
		if keys.insert(header); header.Get(api.WorkspaceHeader) != want {
			t.Errorf("%s: %v", sent, header)
		}
	}
}
