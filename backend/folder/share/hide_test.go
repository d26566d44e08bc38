//go:build unix

package share

import (
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/internal/ignore"
)

func TestGlobsAsPeopleTypeThem(t *testing.T) {
	folders := []api.Folder{{Path: userHome(t) + "/shop"}}
	for typed, want := range map[string][2]string{
		".env": {"api/.env", ".env.local"}, "./.env": {".env", "api/.env"}, "~/shop/api/.env": {"api/.env", "old/api/.env"},
		"keys/": {"a/keys/b", "keys.txt"}, "config/*.{pem,key}": {"config/a.key", "a/config/a.key"},
	} {
		globs, err := Globs([]string{" " + typed + "\r", typed}, folders)
		if err != nil || len(globs) != 1 || !ignore.Hidden(globs, want[0]) || ignore.Hidden(globs, want[1]) {
			t.Errorf("%q: got %q, %v", typed, globs, err)
		}
	}
	if _, err := Globs([]string{strings.Repeat("日", maxGlob)}, folders); err != nil {
		t.Errorf("the limit counts bytes: %v", err)
	}
	for _, refused := range []string{"", ".", "/", "../.env", "[a", "{a", strings.Repeat("a", maxGlob+1), strings.Repeat("{a,b}", 5)} {
		if globs, err := Globs([]string{refused}, folders); err == nil {
			t.Errorf("%q gave %q", refused, globs)
		}
	}
}

func TestAmendGlobs(t *testing.T) {
	if got, err := AmendGlobs([]string{"a", "b"}, []string{"b", "c"}, []string{"a"}, nil); !slices.Equal(got, []string{"b", "c"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := AmendGlobs([]string{"a"}, nil, []string{"b"}, nil); !api.HasCode(err, api.CodeNotFound) {
		t.Errorf("a glob that is not there: %v", err)
	}
}

func TestAFullPathShowsOneFileAlone(t *testing.T) {
	folders := []api.Folder{{Path: "/code/shop"}, {Path: "/code/blog"}}
	show, err := AmendShown(nil, []string{"/code/shop/[id]/.env", "*.pem", "*.pem", "*.key"}, nil, folders)
	if err == nil {
		show, err = AmendShown(show, nil, []string{"*.key"}, folders)
	}
	check(t, err)
	for path, want := range map[string]bool{
		"/code/shop/[id]/.env": true, "/code/blog/[id]/.env": false, "/code/blog/a/b.pem": true, "/code/blog/b.key": false,
	} {
		if Shown(folders, show, path) != want {
			t.Errorf("with %q, %s is shown: %t", show, path, !want)
		}
	}
	if _, err := AmendShown(show, nil, []string{".env"}, folders); !api.HasCode(err, api.CodeNotFound) {
		t.Errorf("a glob that is not there: %v", err)
	}
	if _, err := AmendShown(nil, []string{"[a"}, nil, folders); !api.HasCode(err, api.CodeInvalid) {
		t.Errorf("a bad glob: %v", err)
	}
}
