package scenario

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"paddock/assets/icons"
	"paddock/backend/api"
)

func TestDesktopHabits(t *testing.T) {
	t.Parallel()
	p := newcomer(t).desktop()
	const name = "shop"
	p.paddock("create", name, p.folder(name), "--isolation", "host")
	place := func() string { return fmt.Sprint(p.windowPlace()) }
	awaitPlace := func(what, want string) {
		t.Helper()
		eventually(t, "the window "+what, func() bool { return place() == want })
	}

	p.check(os.WriteFile(p.Path("paddock/state/window.json"), []byte(`{"x": 3000, "y": 100, "width": 1000, "height": 640}`), 0o644))
	window := p.start(nil, "paddock-desktop")
	p.awaitPage()
	eventually(t, "a window whose screen is gone to be in the middle", func() bool {
		x, _, width, height := p.windowPlace()
		return x >= 140 && x < 150 && width == 1000 && height == 640
	})
	properties, err := p.Output("xprop", "-id", p.window(), "-len", "64", "-f", "_NET_WM_ICON", "32c", "WM_CLASS", "_NET_WM_ICON")
	p.check(err)
	// A dock finds the launcher entry by that class.
	entry, err := os.ReadFile("../../build/linux/paddock.desktop")
	p.check(err)
	_, class, _ := strings.Cut(string(entry), "StartupWMClass=")
	contains(t, properties, fmt.Sprintf("WM_CLASS(STRING) = %q", strings.TrimSpace(class)), "_NET_WM_ICON(CARDINAL) = 256, 256")

	p.xdotool("windowmove", "--sync", p.window(), "60", "40", "windowsize", "--sync", p.window(), "950", "700")
	chosen := place()
	p.press("alt+F4")
	eventually(t, "the question, since there is no tray", p.asking)
	p.press("Return")
	p.awaitWindow(false)
	equal(t, "with the window closed", p.sh(name, "echo running"), "running")

	equal(t, "a second launch's status", p.start(nil, "paddock-desktop").status(), 0)
	awaitPlace("to come back where it was", chosen)
	eventually(t, "the page", func() bool { return !p.asking() })
	c := p.client()
	p.press("ctrl+shift+q")
	eventually(t, "Quit's question", p.asking)
	p.press("Tab", "Return")
	equal(t, "the window's status", window.status(), 0)
	eventually(t, "the tray and the service to end", func() bool { return !p.trayRuns() && !c.Serving(context.Background()) })
	equal(t, "after Quit", p.sandbox(name).State, api.Stopped)

	// As at login, on a desktop with a tray.
	icon := p.startPanel()
	awaitIcon := func(look string) {
		t.Helper()
		eventually(t, "the tray to look "+look, func() bool { return bytes.Equal(icon(), icons.Tray(look, "linux")) })
	}
	window = p.start(nil, "paddock-desktop", "--hidden")
	p.awaitPage()
	p.awaitWindow(false)
	awaitIcon(icons.Idle)
	p.paddock("start", name)
	awaitIcon(icons.Running)

	first := p.tool(name, "exec", `{"command": "echo first"}`)
	p.awaitApproval(name)
	second := p.tool(name, "exec", `{"command": "echo second"}`)
	awaitIcon(icons.Waiting)
	eventually(t, "two notifications", func() bool { return p.notifications() == "2" })
	eventually(t, "the second request's answer in its submenu", func() bool {
		p.clickTray(name+": echo second", "Allow once")
		return len(p.cards(name)) == 1
	})
	equal(t, "the second's output", result[api.ExecResult](t, second).Stdout, "second\n")
	eventually(t, "the first request's answer", func() bool {
		p.clickTray("Deny")
		return len(p.cards(name)) == 0
	})
	equal(t, "the first's status", result[api.ExecResult](t, first).ExitCode, -1)
	awaitIcon(icons.Running)

	equal(t, "Open is in the tray", p.clickTray("Open Paddock"), true)
	awaitPlace("to open where it was in the last run", chosen)
	p.press("ctrl+shift+w")
	p.awaitWindow(false)

	// A logout ends the window, and leaves the rest to their own signals.
	p.check(window.Cancel())
	equal(t, "the window's status after SIGTERM", window.status(), 0)
	equal(t, "the service runs on", c.Serving(context.Background()), true)
}
