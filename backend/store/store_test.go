package store

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"paddock/backend/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *Store {
	s := must(Open(path))
	t.Cleanup(func() { s.Close() })
	return s
}

// written returns the path of a database that another version made with script.
func written(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "paddock.db")
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec(script))
	return path
}

func TestMigrationKeepsData(t *testing.T) {
	s := open(t, written(t, string(must(migrations.ReadFile("migrations/001_sandboxes.sql")))+`PRAGMA user_version = 1;
		INSERT INTO sandboxes VALUES ('shop', '{"name": "shop", "phase": "started"}'); INSERT INTO settings VALUES ('setUp', 'true')`))
	if got := must(s.Sandboxes()); len(got) != 1 || got[0].Phase != Started {
		t.Errorf("got %+v", got)
	}
	defaults := api.Settings{SetUp: true, BaseImage: DefaultBaseImage, Approval: api.AllowAlways, CleanOnQuit: api.CleanNothing}
	if got := must(s.Settings()); got != defaults {
		t.Errorf("got %+v", got)
	}
	must(s.AddRules(api.RulesFrom("shop", []string{"ls *"}, nil)))
}

func TestNewerOrDamagedDatabaseIsRefusedUntouched(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "paddock.db")
	if err := os.WriteFile(damaged, bytes.Repeat([]byte("damaged "), 100), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, code := range map[string]api.Code{written(t, "PRAGMA user_version = 999"): api.CodeConflict, damaged: api.CodeInternal} {
		before := must(os.ReadFile(path))
		if _, err := Open(path); !api.HasCode(err, code) || !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("want %s and no change, got %v", code, err)
		}
	}
}

func TestOddPath(t *testing.T) {
	name := "a b#c?mode=ro&%41 é.db"
	if runtime.GOOS == "windows" { // which allows no question mark
		name = "a b#c&%41 é.db"
	}
	path := filepath.Join(t.TempDir(), name)
	if err := open(t, path).Set(KeySetUp, true); err != nil {
		t.Fatal(err)
	}
	must(os.Stat(path))
}

func TestRulesGoWithTheirSandbox(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "paddock.db"))
	must(0, s.SaveSandbox(Sandbox{Name: "shop"}))
	rules := append(api.RulesFrom("", []string{"ls *"}, nil), api.RulesFrom("shop", []string{"ls *"}, nil)...)
	added := must(s.AddRules(rules))
	must(0, s.SaveSandbox(Sandbox{Name: "shop", Phase: Stopped}))
	if again := must(s.AddRules(rules)); !slices.Equal(added, again) {
		t.Errorf("first %v, then %v", added, again)
	}
	if _, err := s.AddRules(append(api.RulesFrom("", []string{"pwd"}, nil), api.RulesFrom("missing", []string{"pwd"}, nil)...)); err == nil {
		t.Error("a rule of no sandbox was stored")
	}
	must(0, s.DeleteSandbox("shop"))
	if left := must(s.Rules()); !slices.Equal(left, added[:1]) {
		t.Errorf("left: %v", left)
	}
}

func TestActivityIsSearchedLiterallyAndPruned(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "paddock.db"))
	for _, subject := range []string{"100%", "a_b", `a\b`, "it's AxB"} {
		must(s.AddActivity(api.Activity{Sandbox: "shop", Subject: subject}))
	}
	expect := func(query ActivityQuery, want ...int64) {
		t.Helper()
		query.Limit = 3
		var got []int64
		for _, entry := range must(s.Activity(query)) {
			got = append(got, entry.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", query, got, want)
		}
	}
	for search, id := range map[string]int64{"%": 1, "a_b": 2, `\`: 3, "'s axb": 4} {
		expect(ActivityQuery{Search: search}, id)
	}
	expect(ActivityQuery{}, 4, 3, 2)
	expect(ActivityQuery{Sandbox: "shop", Before: 3}, 2, 1)
	expect(ActivityQuery{Sandbox: "blog"})
}
