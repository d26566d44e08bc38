//go:build unix

package share

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// kept runs a Keeper against a mounter that only takes notes. The scenarios have the real one.
type kept struct {
	t            *testing.T
	laid, passed chan string
	problems     chan string
	ended        chan error
	broken       atomic.Bool
}

func keep(t *testing.T, keeper *Keeper, inVM, broken bool) (*kept, error) {
	k := &kept{t: t, laid: make(chan string, 1e4), passed: make(chan string, 1e4), problems: make(chan string, 1e4), ended: make(chan error, 1)}
	k.broken.Store(broken)
	keeper.Mounter, keeper.Report = k.mounter, func(state api.Covers) { k.problems <- state.Problem }
	if inVM {
		keeper.PassOn = func(_ context.Context, paths []string) {
			for _, path := range paths {
				k.passed <- listed(keeper.Folders[0].Path, []string{path})
			}
		}
	}
	err := keeper.Start(t.Context())
	if err == nil {
		go func() { k.ended <- keeper.Run(t.Context()) }()
	}
	return k, err
}

func (k *kept) mounter(context.Context) (io.ReadWriteCloser, error) {
	if k.broken.Load() {
		return nil, errors.New("no mounter")
	}
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		var covers []link.Cover
		for decoder := json.NewDecoder(theirs); decoder.Decode(&covers) == nil && !k.broken.Load(); covers = nil {
			for _, cover := range covers {
				k.laid <- string(cover.Path)
			}
			_, _ = io.WriteString(theirs, "null\n")
		}
	}()
	return ours, nil
}

// await returns what came before the wanted path.
func (k *kept) await(paths chan string, want string) (before []string) {
	k.t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case path := <-paths:
			if path == want {
				return before
			}
			before = append(before, path)
		case <-timeout:
			k.t.Fatalf("%q never came, only %q", want, before)
		}
	}
}

func live(path string) []api.Folder { return []api.Folder{{Path: path, Mode: api.Live}} }

func TestNewFilesAreMaskedWhereverTheyAppear(t *testing.T) {
	for _, inVM := range []bool{false, true} {
		home := prepared(t, `put shop/.env shop/a/b/plain shop/keys/inner/.env outside/.env; ln -s ../../outside/.env shop/a/.env; ln -s ../.. shop/a/b/.env
			put shop/copy/.env "shop/$(printf 'not\377utf8')/.env"`)
		shop := home + "/shop"
		k, err := keep(t, &Keeper{Folders: append(live(shop), api.Folder{Path: shop + "/copy", Mode: api.Copy}), Hide: []string{".env", "keys"}}, inVM, false)
		check(t, err)
		if first := k.await(k.laid, "not\xffutf8/.env"); !slices.Equal(first, []string{".env", "keys"}) {
			t.Errorf("masked at first: %q", first)
		}
		for _, step := range [][2]string{
			{"put new/deep/.env", "new/deep/.env"}, {"mv a moved; put moved/.keep/.env", "moved/.keep/.env"}, {"rm moved/b/.env; put moved/b/.env", "moved/b/.env"},
		} {
			shell(t, shop, step[0])
			k.await(k.laid, step[1])
		}
	}
}

func TestAFileThatCannotBeHiddenIsAFailure(t *testing.T) {
	home := prepared(t, "put .env package.json")
	if _, err := keep(t, &Keeper{Folders: live(home), Hide: []string{".env"}}, false, true); err == nil || !strings.Contains(err.Error(), "as a copy") {
		t.Errorf("at the start: %v", err)
	}
	k, err := keep(t, &Keeper{Folders: live(home), Hide: []string{".env"}}, false, false)
	check(t, err)
	k.broken.Store(true)
	shell(t, home, "put saved; mv saved .env")
	if err := <-k.ended; err == nil {
		t.Error("a lost mask is no failure")
	}
	k, err = keep(t, &Keeper{Folders: live(home), Private: []string{home + "/node_modules"}}, false, true)
	if check(t, err); <-k.problems == "" {
		t.Error("a folder that is not private is not reported")
	}
}

func TestEditsArePassedOnToAVM(t *testing.T) {
	home := prepared(t, "put src/edited src/untouched old/gone .git/index node_modules/a .env docs/a")
	folders := append(live(home), api.Folder{Path: home + "/docs", Mode: api.ReadOnly})
	k, err := keep(t, &Keeper{Folders: folders, Hide: []string{".env"}, Private: []string{home + "/node_modules"}}, true, false)
	check(t, err)
	var others []string
	for _, step := range [][2]string{
		{"for file in .git/index node_modules/a docs/a src/edited; do echo more >> $file; done", "src/edited"}, {"put src/new/file", "src/new/file"}, {"rm old/gone", "old"},
	} {
		shell(t, home, step[0])
		others = append(others, k.await(k.passed, step[1])...)
	}
	if others = slices.DeleteFunc(others, func(path string) bool { return path == "src" || strings.HasPrefix(path, "src/new") }); len(others) > 0 {
		t.Errorf("also passed on: %q", others)
	}
}
