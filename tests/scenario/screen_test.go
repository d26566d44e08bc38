package scenario

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"paddock/backend/api"
)

func (p person) xdotool(args ...string) string {
	p.t.Helper()
	output, err := p.Output("xdotool", args...)
	p.check(err)
	return strings.TrimSpace(output)
}

// awaitPage waits until the window's page and the tray follow the service.
// Only the page, with the token that Wails handed it, connects as "window".
func (p person) awaitPage() {
	p.t.Helper()
	p.await("the window and the tray", func(s api.State) bool {
		return slices.Contains(s.Service.Watchers, "window") && slices.Contains(s.Service.Watchers, "tray")
	})
}

func (p person) awaitWindow(shown bool) {
	p.t.Helper()
	eventually(p.t, fmt.Sprint("the window's showing to be ", shown), func() bool { return p.visibleWindow() != "" == shown })
}

// window asks again, since a search fails if any other window goes away during it.
func (p person) window() (id string) {
	p.t.Helper()
	eventually(p.t, "the window to be found", func() bool { id = p.visibleWindow(); return id != "" })
	return id
}

func (p person) press(keys ...string) {
	p.t.Helper()
	p.xdotool(append([]string{"windowactivate", "--sync", p.window(), "key"}, keys...)...)
}

// windowPlace is that of the window's inside, or zeros while it is hidden.
func (p person) windowPlace() (x, y, width, height int) {
	id := p.visibleWindow()
	if id == "" {
		return
	}
	info, _ := p.Output("xwininfo", "-id", id)
	for label, into := range map[string]*int{
		"Absolute upper-left X:": &x, "Absolute upper-left Y:": &y, "Width:": &width, "Height:": &height,
	} {
		_, rest, _ := strings.Cut(info, label)
		_, _ = fmt.Sscan(rest, into)
	}
	return x, y, width, height
}

// picture reads Xvfb's screen file, and returns a way to get a point's colour as 0xRRGGBB.
func (p person) picture() func(x, y int) uint32 {
	screen, err := os.ReadFile(p.Path("run/Xvfb_screen0"))
	p.check(err)
	field := func(index int) int { return int(binary.BigEndian.Uint32(screen[4*index:])) }
	const headerSize, bytesPerLine, colours = 0, 12, 19
	return func(x, y int) uint32 {
		return binary.LittleEndian.Uint32(screen[field(headerSize)+12*field(colours)+y*field(bytesPerLine)+4*x:]) & 0xffffff
	}
}

// asking reports whether a dialog dims the page, by a pixel at the window's left edge.
func (p person) asking() bool {
	x, y, _, height := p.windowPlace()
	green := byte(p.picture()(x+3, y+height/2) >> 8)
	return height > 0 && green > 100 && green < 170
}

// clickCard clicks the filled button of the card at the window's foot, if that is drawn and takes a click.
func (p person) clickCard() {
	const accent, sidebar, foot, block = 0x1f6f4a, 260, 120, 20
	left, top, width, height := p.windowPlace()
	colour := p.picture()
	for y := top + height - foot; y < top+height && height > 0; y++ {
		for x, run := left+sidebar, 0; x < left+width; x++ {
			if run++; colour(x, y) != accent {
				run = 0
			} else if run == block {
				p.xdotool("mousemove", fmt.Sprint(x), fmt.Sprint(y+block/2), "click", "1", "mousemove", "0", "0")
				return
			}
		}
	}
}

// panel is the part of a desktop that tray icons sign up with.
type panel struct {
	bus   *dbus.Conn
	items chan dbus.BusObject
}

func (s *panel) RegisterStatusNotifierItem(sender dbus.Sender, path string) *dbus.Error {
	s.items <- s.bus.Object(string(sender), dbus.ObjectPath(path))
	return nil
}

// startPanel gives the desktop a tray, and returns a way to read the picture that it is told to show.
func (p person) startPanel() (icon func() []byte) {
	const name, path = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	address, err := p.Output("printenv", "DBUS_SESSION_BUS_ADDRESS")
	p.check(err)
	bus, err := dbus.Connect(strings.TrimSpace(address))
	p.check(err)
	p.t.Cleanup(func() { bus.Close() })
	watcher := &panel{bus: bus, items: make(chan dbus.BusObject, 16)}
	p.check(bus.Export(watcher, path, name))
	_, err = prop.Export(bus, path, prop.Map{name: {"IsStatusNotifierHostRegistered": {Value: true}}})
	p.check(err)
	_, err = bus.RequestName(name, 0)
	p.check(err)
	var item dbus.BusObject
	return func() []byte {
		if len(watcher.items) > 0 {
			item = <-watcher.items
		}
		var file string
		if item == nil || item.StoreProperty("org.kde.StatusNotifierItem.IconName", &file) != nil {
			return nil
		}
		picture, _ := os.ReadFile(file) // gone if the next one has come
		return picture
	}
}

// dragSource is a window from which its argument can be dragged, as from a file manager.
const dragSource = `
import gi, pathlib, sys
gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import Gdk, Gtk
window, handle = Gtk.Window(type=Gtk.WindowType.POPUP), Gtk.EventBox()
handle.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
handle.drag_source_add_uri_targets()
handle.connect('drag-data-get', lambda _, __, data, *___: data.set_uris([pathlib.Path(sys.argv[1]).as_uri()]))
window.add(handle)
window.resize(40, 40)
window.connect('map-event', lambda *_: print('shown', flush=True))
window.show_all()
Gtk.main()
`

// dragger returns a way to drag a path onto the middle of the screen.
func (p person) dragger(path string) (drag func()) {
	source := p.start(nil, "/usr/bin/python3", "-c", dragSource, path)
	eventually(p.t, "the drag's source", func() bool { return source.stdout.String() != "" })
	return func() {
		p.xdotool(strings.Fields("mousemove 10 10 mousedown 1 sleep 0.1 mousemove 35 35 sleep 0.1 mousemove 600 400 sleep 0.2 " +
			"mousemove 620 410 sleep 0.2 mousemove 640 420 sleep 0.2 mouseup 1")...)
	}
}
