//go:build unix

package guest

import (
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
	"paddock/backend/internal/process"
	"paddock/backend/link"
	"paddock/backend/text/ansi"
)

// terminal is a program that outlives its viewers, and the link itself.
type terminal struct {
	tty     tty
	tree    *process.Tree
	display *vt.Display
	done    chan struct{} // closed once the program has ended and its output is on the display
	exit    api.Exit      // set before that

	argv  []string
	began time.Time
	// pressed is when a viewer last pressed a key, in nanoseconds.
	pressed atomic.Int64
	// replaced says that its program was ended for another, which its viewers are to join.
	replaced atomic.Bool

	sizing sync.Mutex // guards size, and orders its changes
	size   api.Size
}

func (t *terminal) resize(size api.Size) {
	t.sizing.Lock()
	defer t.sizing.Unlock()
	if size != t.size {
		t.size = size
		t.display.Resize(size) // first, since the program draws as soon as it hears
		t.tty.resize(size)
	}
}

// answer types a reply, unless the program has so much unread that it would have to wait.
func (t *terminal) answer(reply string) {
	if raw, err := t.tty.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = syscall.Write(int(fd), []byte(reply)) })
	}
}

// join adds a viewer to a terminal, which it starts if need be.
func (g *guest) join(open link.Terminal) (*terminal, *vt.Viewer, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t := g.terminals[open.ID]; t != nil && (!open.Attach.Restart || !t.ended()) {
		t.resize(open.Attach.Size)
		return t, t.display.Join(true), nil
	}
	return g.startTerminal(open)
}

// startTerminal returns its first viewer too. The caller holds g.mu.
func (g *guest) startTerminal(open link.Terminal) (*terminal, *vt.Viewer, error) {
	spec := process.Spec{Argv: open.Argv, Dir: g.hello.Workdir, Env: environ(g.hello.Env, open.Env)}
	began, now := g.kills.look(), time.Now()
	tty, tree, err := startOnTTY(g.runner, spec, open.Attach.Size)
	if err != nil {
		return nil, nil, err
	}
	t := &terminal{tty: tty, tree: tree, size: open.Attach.Size, done: make(chan struct{}), argv: open.Argv, began: now}
	if turns := g.turns(); turns != nil && !link.IsShell(open.ID) {
		turns.Adopt(tty.Name())
	}
	t.display = vt.NewDisplay(t.size, t.answer)
	g.terminals[open.ID] = t
	first := t.display.Join(false)
	go func() {
		tty.copyTo(&annotated{Writer: t.display, kills: &g.kills, began: began}, tree)
		t.exit = g.kills.exit(began, tree.Wait(), t.display, "\r\n")
		tty.Close()
		close(t.done)
	}()
	return t, first, nil
}

func (t *terminal) ended() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// viewerReports are what a viewer sends with no key pressed: its focus, the mouse's moves and wheel, and answers to questions.
var viewerReports = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[([IO]|[?>][\d;]*(\$y|[a-z])|[\d;]+[Rnt]|<(35|6\d);[\d;]+M)|[\]P_].*?(\a|\x1b\\))`)
})

// keyboard is one viewer's input. Of viewers that differ in size, the one that types has its way.
type keyboard struct {
	*terminal
	own atomic.Pointer[api.Size]
}

func (k *keyboard) setSize(size api.Size) {
	k.own.Store(&size)
	k.resize(size)
}

func (k *keyboard) Write(input []byte) (int, error) {
	// A viewer sends sequences by itself too, such as a report of its focus.
	if len(input) > 0 && input[0] != ansi.Escape {
		k.resize(*k.own.Load())
	}
	if len(viewerReports().ReplaceAll(input, nil)) > 0 {
		k.pressed.Store(time.Now().UnixNano())
	}
	return k.tty.Write(input)
}

// attach shows a terminal to one viewer: how it looks now, then what follows.
func (g *guest) attach(stream *link.Stream, open link.Terminal) error {
	t, v, err := g.join(open)
	if err != nil {
		return err
	}
	defer t.display.Leave(v)
	keys, left := &keyboard{terminal: t}, make(chan struct{})
	keys.own.Store(&open.Attach.Size)
	go func() {
		link.Feed(stream, keys, func() {}, keys.setSize)
		stream.Close()
		close(left)
	}()
	return t.show(v, stream, left)
}

func (t *terminal) show(v *vt.Viewer, stream *link.Stream, left <-chan struct{}) error {
	for {
		ended := t.ended()
		if _, err := stream.Writer(api.ChannelStdout).Write(t.display.Take(v)); err != nil {
			return err
		}
		if ended && t.replaced.Load() {
			return api.Errorf(api.CodeLost, "The agent is starting anew, for its next prompt.").Then("Attach again.")
		}
		if ended {
			return stream.SendJSON(api.ChannelExit, t.exit)
		}
		select {
		case <-v.Grown():
		case <-t.done:
		case <-left:
			return nil
		}
	}
}

func (g *guest) listTerminals() []api.Terminal {
	g.mu.Lock()
	defer g.mu.Unlock()
	var list []api.Terminal
	for _, id := range slices.Sorted(maps.Keys(g.terminals)) {
		t := g.terminals[id]
		list = append(list, api.Terminal{ID: id, Ended: t.ended(), Busy: t.tty.hasJob(), Jobs: t.tree.HasJobs()})
	}
	return list
}

// closeTerminal hangs up on a terminal's program, as closing its window would, and forgets it.
func (g *guest) closeTerminal(id string) {
	g.mu.Lock()
	t := g.terminals[id]
	delete(g.terminals, id)
	g.mu.Unlock()
	if t != nil {
		t.hangUp()
	}
}

func (t *terminal) hangUp() {
	if t.ended() {
		return
	}
	t.tree.Signal(syscall.SIGHUP)
	select {
	case <-t.done:
	case <-time.After(2 * time.Second):
		t.tree.Kill()
	}
}

// liveTerminal is nil unless that terminal's program runs.
func (g *guest) liveTerminal(id string) *terminal {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t := g.terminals[id]; t != nil && !t.ended() {
		return t
	}
	return nil
}

// replaceTerminal starts a program with no viewer, in place of the one that a terminal has.
func (g *guest) replaceTerminal(open link.Terminal) (*terminal, error) {
	open.Attach.Size = api.Size{Cols: 120, Rows: 40}
	g.mu.Lock()
	defer g.mu.Unlock()
	for old := g.terminals[open.ID]; old != nil && !old.replaced.Swap(true); old = g.terminals[open.ID] {
		g.mu.Unlock()
		old.sizing.Lock()
		open.Attach.Size = old.size
		old.sizing.Unlock()
		old.hangUp()
		g.mu.Lock()
	}
	t, first, err := g.startTerminal(open)
	if err != nil {
		delete(g.terminals, open.ID)
		return nil, err
	}
	t.display.Leave(first)
	return t, nil
}
