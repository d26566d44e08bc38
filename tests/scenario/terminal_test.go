package scenario

import (
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"paddock/backend/api"
)

func (s *screen) resize(cols, rows uint16) {
	raw, err := s.keys.SyscallConn() // Fd would race with the goroutine that closes it
	s.p.check(err)
	s.p.check(raw.Control(func(fd uintptr) {
		copied, err := syscall.Dup(int(fd))
		s.p.check(err)
		file := os.NewFile(uintptr(copied), "")
		defer file.Close()
		s.p.check(pty.Setsize(file, &pty.Winsize{Cols: cols, Rows: rows}))
	}))
}

func (s *screen) detach() {
	s.press("\x1d")
	s.p.check(<-s.ended)
}

func TestTheCommandLinesTerminal(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.folder("desk")
	name := p.create(folder)

	once := p.inTerminal("exec", "-it", name, "--", "sh", "-c",
		`stty size; until [ "$(stty size)" = "30 90" ]; do sleep 0.02; done; echo resized`)
	once.shows("40 120")
	once.resize(90, 30)
	once.shows("resized")
	p.check(<-once.ended)

	// This is typed before paddock has reached the sandbox.
	terminal := p.inTerminal("run", "shell", folder)
	terminal.press("echo first-$(stty size)\r")
	terminal.shows("first-40 120")
	terminal.resize(100, 35)
	terminal.press(`until [ "$(stty size)" = "35 100" ]; do sleep 0.02; done; echo second-$(stty size)` + "\r")
	terminal.shows("second-35 100")

	paste := strings.Repeat("a line of a long paste, with 日本語\r", 2500)
	terminal.press(fmt.Sprintf("stty raw; echo ready-$((6*7)); head -c %d | sha256sum; stty sane\r", len(paste)))
	terminal.shows("ready-42")
	terminal.press(paste)
	terminal.shows(fmt.Sprintf("%x", sha256.Sum256([]byte(paste))))

	// It draws once, never again, and then writes far more than a scrollback holds.
	terminal.press(`printf '\033[?1049h\033[?1000h\033[>1u\033[5;10H\033[1mdrawn-%s' once; ` +
		`yes "$(printf '\033[H.')" | head -c 1500000; printf '\033[9Hover-%s' now; read -r key` + "\r")
	terminal.shows("over-now")
	terminal.detach()
	terminal = p.inTerminal("run", "shell", folder)
	terminal.shows("over-now")
	terminal.shows("first-40 120")
	eventually(t, "the modes", func() bool { return strings.Contains(terminal.output.String(), "\x1b[?1000h") })
	_, alternate, _ := strings.Cut(terminal.output.String(), "\x1b[?1049h")
	contains(t, alternate, "\x1b[5H         \x1b[0;1mdrawn-once", "\x1b[>1u")
	terminal.press("\rstty size > size; yes | head -c 3000000; touch flooded\r")

	// A viewer that takes nothing holds up neither a program nor the service.
	stuck, err := p.client().Attach(t.Context(), name, api.ShellTerminal, api.Attach{Paced: true})
	p.check(err)
	defer stuck.Close()
	eventually(t, "the flood to end", func() bool { return exists(filepath.Join(folder, "flooded")) })
	equal(t, "the size after attaching again", p.sh(name, "cat size"), "40 120")
	terminal.detach()
}

// The window's engine has another clipboard than the browser of the other tests.
func TestPastingInTheWindow(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("desk")
	p.create(folder)
	p = p.desktop()
	p.start(nil, "paddock-desktop") // its tray ends with the display
	eventually(t, "the window to show", func() bool { return p.visibleWindow() != "" })
	xdotool := func(args ...string) {
		_, err := p.Output("xdotool", args...)
		p.check(err)
	}
	offer := func(kind, content string) {
		p.start(strings.NewReader(content), "xclip", "-quiet", "-selection", "clipboard", "-t", kind)
		eventually(t, "the clipboard", func() bool {
			held, _ := p.Output("xclip", "-o", "-selection", "clipboard", "-t", kind)
			return held == content
		})
	}
	read := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(folder, name))
		return string(content)
	}
	offer("UTF8_STRING", "touch reached")
	eventually(t, "the terminal to take a paste", func() bool {
		_, _ = p.Output("xdotool", "mousemove", "--window", p.visibleWindow(), "600", "300", "click", "1", "key",
			"--delay", "100", "ctrl+shift+v", "Return")
		return exists(filepath.Join(folder, "reached"))
	})

	text := strings.Repeat("a line of a long paste, with 日本語\n", 2500)
	offer("UTF8_STRING", text)
	xdotool("type", fmt.Sprintf("head -c %d > text; read -rd ' ' file; cp $file new; mv new image\n", len(text)))
	eventually(t, "the reader", func() bool { return exists(filepath.Join(folder, "text")) })
	xdotool("key", "ctrl+shift+v")
	eventually(t, "the whole text", func() bool { return read("text") == text })

	var drawn strings.Builder
	p.check(png.Encode(&drawn, image.NewGray(image.Rect(0, 0, 30, 20))))
	offer("image/png", drawn.String())
	xdotool("key", "ctrl+shift+v")
	eventually(t, "the image", func() bool { return read("image") != "" })
	arrived, err := png.DecodeConfig(strings.NewReader(read("image")))
	p.check(err)
	equal(t, "the image's size", fmt.Sprint(arrived.Width, arrived.Height), "30 20")
}
