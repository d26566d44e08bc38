package chat

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

// saveSpacing bounds what a crash can take of a reply that is still arriving.
const saveSpacing = time.Second

var errStopped = errors.New("stopped")

// liveChat is a conversation in memory.
type liveChat struct {
	id    string
	store *store.Store
	users int // guarded by the Agent's mutex

	mu      sync.Mutex // guards all below
	record  store.Conversation
	items   []store.ChatItem
	deleted bool
	// Each change counts one revision. An item's is that of its last change.
	revision, savedRevision int
	revisions               []int
	savedAt                 time.Time
	news                    chan struct{} // closed at the next change
	cancel                  context.CancelCauseFunc
	over                    chan struct{} // closed when the last turn is
}

func newChat(db *store.Store, record store.Conversation, items []store.ChatItem) *liveChat {
	return &liveChat{
		id: record.ID, store: db, record: record, items: items, revisions: make([]int, len(items)), revision: 1, news: make(chan struct{}),
	}
}

// loadChat also closes a turn that a crash left open.
func loadChat(db *store.Store, record store.Conversation) (*liveChat, error) {
	stored, err := db.ChatItems(record.ID)
	var items []store.ChatItem
	for _, item := range stored {
		for len(items) < item.Seq { // a database that was rebuilt can have gaps
			items = append(items, store.ChatItem{ChatItem: api.ChatItem{Seq: len(items), Kind: api.ItemDropped}})
		}
		items = append(items, item)
	}
	t := newChat(db, record, items)
	if err == nil && record.State == api.TurnWorking {
		t.finish(errServiceEnded)
	}
	return t, err
}

func (t *liveChat) describe() api.Conversation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record.Conversation
}

func (t *liveChat) snapshot() (store.Conversation, []store.ChatItem) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record, slices.Clone(t.items)
}

// change makes a change with the mutex held, and tells the watchers.
func (t *liveChat) change(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.revision++
	do()
	close(t.news)
	t.news = make(chan struct{})
}

// add appends an item, during a change.
func (t *liveChat) add(item store.ChatItem) (seq int) {
	item.Seq = len(t.items)
	t.items, t.revisions = append(t.items, item), append(t.revisions, t.revision)
	return item.Seq
}

// edit returns an item to alter, during a change.
func (t *liveChat) edit(seq int) *store.ChatItem {
	t.revisions[seq] = t.revision
	return &t.items[seq]
}

// commit is a change that is stored before anyone sees it.
func (t *liveChat) commit(do func()) (err error) {
	t.change(func() {
		do()
		err = t.save()
	})
	return err
}

// progress is a change that is stored only now and then. A failure shows at the next commit.
func (t *liveChat) progress(do func()) {
	t.change(func() {
		if do(); time.Since(t.savedAt) > saveSpacing {
			_ = t.save()
		}
	})
}

func (t *liveChat) save() error {
	if t.savedAt = time.Now(); t.deleted {
		return notFound(t.record.Sandbox, t.id)
	}
	var changed []store.ChatItem
	for seq, revision := range t.revisions {
		if revision > t.savedRevision {
			changed = append(changed, t.items[seq])
		}
	}
	if err := t.store.SaveConversation(t.record, changed); err != nil {
		return api.Errorf(api.CodeInternal, "The conversation could not be saved: %v.", err).Then("Check that the disk has room.")
	}
	t.savedRevision = t.revision
	return nil
}

func (t *liveChat) stop(ctx context.Context) error {
	t.mu.Lock()
	cancel, over := t.cancel, t.over
	t.mu.Unlock()
	if cancel == nil {
		return nil
	}
	cancel(errStopped)
	select {
	case <-over:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// finish ends a turn so that the next can follow it: every call has a result.
func (t *liveChat) finish(cause error) {
	// What cannot be stored now is repaired when the conversation is next loaded.
	_ = t.commit(func() {
		for seq := t.record.Turn; seq < len(t.items); seq++ {
			if item := t.items[seq]; item.Kind == api.ItemCall && !item.Call.State.Over() {
				abandon(t.edit(seq))
			}
		}
		t.record.State, t.record.Delay, t.cancel = api.TurnDone, "", nil
		switch {
		case errors.Is(cause, errStopped):
			t.record.State = api.TurnStopped
			t.add(notice("Stopped.", "[The user stopped this turn.]"))
		case cause != nil:
			t.record.State = api.TurnFailed
			t.add(store.ChatItem{ChatItem: api.ChatItem{Kind: api.ItemNotice, Problem: api.AsError(cause)}})
		}
	})
}

func abandon(item *store.ChatItem) {
	switch call := &item.Call; {
	case item.CallID == "": // the model had not finished writing it
		drop(item)
	case call.State == api.CallRunning:
		call.State, call.Output = api.CallStopped, call.Output+"\n[The turn ended while this ran. It may have done part of its work.]"
	default:
		call.State, call.Output = api.CallStopped, "[The turn ended before this ran.]"
	}
}

func drop(item *store.ChatItem) {
	*item = store.ChatItem{ChatItem: api.ChatItem{Seq: item.Seq, Kind: api.ItemDropped}}
}

func notice(shown, told string) store.ChatItem {
	return store.ChatItem{ChatItem: api.ChatItem{Kind: api.ItemNotice, Text: shown}, Told: told}
}
