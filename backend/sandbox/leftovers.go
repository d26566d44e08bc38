package sandbox

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"paddock/backend/store"
)

const leftoversKey = "abandoned"

// leftovers removes, in the background and across services, the containers whose sandboxes are gone.
type leftovers struct {
	ctx     context.Context
	store   *store.Store
	engines *Engines
	mu      sync.Mutex // guards the stored list
}

// leftover is a container that its engine may still hold, or yet finish making.
type leftover struct {
	Endpoint string `json:"endpoint"`
	Name     string `json:"name"`
	// Until then it is removed again and again, as an engine carries on with what a killed service asked of it.
	Until time.Time `json:"until"`
}

func (l *leftovers) edit(edit func([]leftover) []leftover) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var list []leftover
	if err := l.store.Get(leftoversKey, &list); err != nil {
		return err
	}
	return l.store.Set(leftoversKey, edit(list))
}

// add has a sandbox's container removed, and watched for that long.
func (l *leftovers) add(record store.Sandbox, watch time.Duration) error {
	left := leftover{Endpoint: record.Endpoint, Name: containerName(record.ID, record.Name), Until: time.Now().Add(watch)}
	err := l.edit(func(list []leftover) []leftover { return append(list, left) })
	if err == nil {
		go l.pursue(left)
	}
	return err
}

func (l *leftovers) resume() error {
	var list []leftover
	err := l.store.Get(leftoversKey, &list)
	for _, left := range list {
		go l.pursue(left)
	}
	return err
}

func (l *leftovers) pursue(left leftover) {
	for pause := 250 * time.Millisecond; ; pause = min(pause*3/2, time.Minute) {
		select {
		case <-time.After(pause):
		case <-l.ctx.Done():
			return
		}
		if l.remove(left) == nil && time.Now().After(left.Until) {
			break
		}
	}
	err := l.edit(func(list []leftover) []leftover {
		return slices.DeleteFunc(list, func(other leftover) bool { return other.Name == left.Name })
	})
	if err != nil {
		slog.Warn("a removed container stays on the list of leftovers", "container", left.Name, "error", err)
	}
}

func (l *leftovers) remove(left leftover) error {
	ctx, cancel := context.WithTimeout(l.ctx, engineTimeout)
	defer cancel()
	opened, err := l.engines.Open(ctx, left.Endpoint)
	if err != nil {
		return err
	}
	return opened.Remove(ctx, left.Name)
}
