package server

import (
	"fmt"
	"path/filepath"
	"testing"

	"paddock/backend/api"
	"paddock/backend/sandbox/features"
	"paddock/backend/store"
)

func TestASetUpThatChoosesNoModeTakesTheWizards(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "paddock.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	s := &Server{Parts: Parts{Store: db, Features: &features.Shared{}}}
	if err := s.suggestMode(); err != nil {
		t.Fatal(err)
	}
	if settings, _ := db.Settings(); settings.Approval != api.Allowlist {
		t.Errorf("the mode is %s", settings.Approval)
	}
	for i, request := range []api.CreateSandbox{{}, {Approval: api.Allowlist}, {Isolation: api.Host}} {
		if err := s.fillIn(&request); err != nil || (fmt.Sprint(request.Allow) == "[@everyday]") != (i == 0) {
			t.Errorf("%+v: %v", request, err)
		}
	}
}
