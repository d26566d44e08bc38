package patharg

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

// workIn makes a working folder that holds those folders.
func workIn(t *testing.T, folders ...string) string {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range folders {
		if err := os.MkdirAll(filepath.Join(root, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(root)
	return root
}

func TestFoldersForARemote(t *testing.T) {
	root := workIn(t)
	for _, test := range []struct {
		arg      string
		onServer bool
		want     []api.Folder
		err      string
	}{
		{".", false, []api.Folder{{Path: root, Mode: api.Copy}}, ""},
		{".:ro", false, []api.Folder{{Path: root, Mode: api.ReadOnly}}, ""},
		{"/srv//shop/", true, []api.Folder{{Path: "/srv/shop", Mode: api.Live, OnServer: true}}, ""},
		{"shop:ro", true, nil, `"shop" is not a full path on the server`},
	} {
		c, _ := sessiontest.New(t, "")
		c.TurnTo("tower")
		c.OnServer = test.onServer
		if got, err := ToShare(c, []string{test.arg}); !slices.Equal(got, test.want) || sessiontest.Message(err) != test.err {
			t.Errorf("%s: got %v, %v", test.arg, got, err)
		}
	}
}
