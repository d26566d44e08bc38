//go:build unix

package launch

import (
	"errors"
	"testing"

	"paddock/backend/home"
	"paddock/tests/fakeengine"
)

func TestClosingRemovesTheThrowawaysThatAreInUse(t *testing.T) {
	h, eng := home.At(t.TempDir()), new(fakeengine.Engine)
	created := h.Create()
	loader, err := NewLoader(h)
	if err := errors.Join(created, err); err != nil {
		t.Fatal(err)
	}
	inUse, ended := make(chan string), make(chan error)
	use := func(container Throwaway) error {
		inUse <- container.Name
		<-container.Session.Done()
		return nil
	}
	go func() { ended <- loader.WithThrowaway(t.Context(), eng, "amd64", Task{}, use) }()
	select {
	case name := <-inUse:
		if loader.Close(); eng.State(name).Exists {
			t.Error("it is still there")
		}
		if err := <-ended; err != nil {
			t.Error(err)
		}
	case err := <-ended:
		t.Fatal(err)
	}
	if loader.WithThrowaway(t.Context(), eng, "amd64", Task{}, use) == nil {
		t.Error("another one was started")
	}
}
