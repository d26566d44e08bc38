package chat

import (
	"context"
	"strings"
	"time"

	"paddock/backend/api"
)

// A watcher gets at most one update in this time.
const updateSpacing = 40 * time.Millisecond

// Watch hands see a whole conversation and then its changes, until ctx ends or see fails. A slow watcher holds up nothing.
func (a *Agent) Watch(ctx context.Context, sandbox, id string, see func(api.ChatUpdate) error) error {
	t, err := a.use(sandbox, id)
	if err != nil {
		return err
	}
	defer a.release(t)
	w := watcher{revision: -1, texts: map[int]string{}}
	for {
		update, news := w.next(t)
		if news == nil {
			return notFound(sandbox, id)
		}
		if err := see(update); err != nil {
			return err
		}
		select {
		case <-news:
			time.Sleep(updateSpacing)
		case <-ctx.Done():
			return nil
		}
	}
}

// watcher remembers what a client has.
type watcher struct {
	revision int
	texts    map[int]string
}

// next returns no channel for a conversation that is deleted.
func (w *watcher) next(t *liveChat) (api.ChatUpdate, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	update := api.ChatUpdate{Conversation: t.record.Conversation, Items: []api.ChatItem{}}
	if t.deleted {
		return update, nil
	}
	for seq, revision := range t.revisions {
		if revision <= w.revision {
			continue
		}
		item, had := t.items[seq].ChatItem, w.texts[seq]
		if w.texts[seq] = item.Text; had != "" {
			item.Text, item.Append = strings.CutPrefix(item.Text, had)
		}
		update.Items = append(update.Items, item)
	}
	w.revision = t.revision
	return update, t.news
}
