package main

import (
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/getlantern/systray"
)

// item is a menu entry that is reused, since systray can neither remove nor reorder one.
type item struct {
	entry  *systray.MenuItem
	title  *string // as last set; empty when hidden
	action atomic.Pointer[func()]
}

func newItem(entry *systray.MenuItem) *item {
	it := &item{entry: entry}
	go func() {
		// A click is dropped unless something is receiving, so actions run elsewhere.
		for range entry.ClickedCh {
			if action := it.action.Load(); action != nil && *action != nil {
				go (*action)()
			}
		}
	}()
	it.set("", nil)
	return it
}

// set shows a title, or hides the entry if that is empty.
func (it *item) set(title string, action func()) {
	it.action.Store(&action)
	if it.title != nil && *it.title == title {
		return
	}
	it.title = new(title)
	if title == "" {
		it.entry.Hide()
		return
	}
	if runtime.GOOS == "windows" { // where & marks a shortcut
		title = strings.ReplaceAll(title, "&", "&&")
	}
	it.entry.SetTitle(title)
	it.entry.Show()
}
