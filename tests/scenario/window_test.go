package scenario

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
)

// desktop starts a display with a window manager, a session bus and a notification daemon.
func (p person) desktop() person {
	firstLine := func(r *running) string {
		eventually(p.t, r.Path, func() bool { return strings.Contains(r.stdout.String(), "\n") })
		return strings.TrimSpace(r.stdout.String())
	}
	// With -r no key repeats, however late its release comes. With -noreset a client that leaves early cuts no other off.
	display := firstLine(p.start(nil, "Xvfb", "-r", "-noreset", "-displayfd", "1", "-nolisten", "tcp",
		"-screen", "0", "1280x800x24", "-fbdir", p.Path("run")))
	// No service folders: nothing else of the desktop is started on demand.
	config := p.Path("bus.conf")
	p.check(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:dir=`+p.Path("run")+`</listen>
		<policy context="default"><allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
		</busconfig>`), 0o644))
	bus := firstLine(p.start(nil, "dbus-daemon", "--config-file", config, "--print-address"))
	computer := *p.Computer
	computer.Env = append(slices.Clone(p.Env), "DISPLAY=:"+display, "DBUS_SESSION_BUS_ADDRESS="+bus, "NO_AT_BRIDGE=1")
	p.Computer = &computer
	p.start(nil, "openbox")
	// The first key that xdotool presses brings a new keyboard, for which openbox drops its shortcuts and
	// takes them again. A key in between goes to the window. Openbox serves the request after it is done.
	eventually(p.t, "the window manager to know the keyboard", func() bool {
		desktops, _ := p.Output("xdotool", "key", "shift", "set_num_desktops", "1", "get_num_desktops")
		return strings.TrimSpace(desktops) == "1"
	})
	// The daemon's menu of actions picks the one that allows.
	p.check(os.WriteFile(p.Path("dunstrc"), []byte("[global]\ndmenu = grep Allow\n[urgency_normal]\ntimeout = 0\n"), 0o644))
	p.start(nil, "dunst", "-config", p.Path("dunstrc"))
	eventually(p.t, "the notification daemon", func() bool { return p.notifications() != "" })
	return p
}

func (p person) call(destination, path, method string, args ...string) string {
	output, _ := p.Output("dbus-send",
		append([]string{"--session", "--print-reply", "--reply-timeout=2000", "--dest=" + destination, path, method}, args...)...)
	return output
}

func (p person) notifications() string {
	count, _ := p.Output("dunstctl", "count", "displayed")
	return strings.TrimSpace(count)
}

func (p person) visibleWindow() string {
	id, _ := p.Output("xdotool", "search", "--onlyvisible", "--classname", "^paddock-desktop$")
	return strings.TrimSpace(id)
}

const trayMenu = "/org/ayatana/NotificationItem/systray/Menu"

// clickTray clicks an entry of the tray's real menu, over D-Bus, and reports whether it is there.
// Labels before the last name the submenus that lead to it.
func (p person) clickTray(labels ...string) bool {
	names := p.call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames")
	for _, name := range regexp.MustCompile(`:1\.\d+`).FindAllString(names, -1) {
		id := "0"
		for i, label := range labels {
			entry := regexp.MustCompile(`int32 (\d+)\s+array \[\s+dict entry\(\s+string "label"\s+variant\s+string "` + regexp.QuoteMeta(label) +
				`"\s+\)\s+dict entry\(\s+string "visible"\s+variant\s+boolean true`)
			match := entry.FindStringSubmatch(p.call(name, trayMenu, "com.canonical.dbusmenu.GetLayout", "int32:"+id,
				"int32:1", "array:string:label,visible"))
			if match == nil {
				break
			}
			if id = match[1]; i == len(labels)-1 {
				p.call(name, trayMenu, "com.canonical.dbusmenu.Event", "int32:"+id, "string:clicked", "variant:int32:0", "uint32:0")
				return true
			}
		}
	}
	return false
}

// trayRuns goes by its lock, which a new tray needs too.
func (p person) trayRuns() bool {
	_, err := p.Output("flock", "--nonblock", p.Home().Lock("tray"), "true")
	return err != nil
}

func TestWindowAndTray(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("shop")
	name := p.create(folder, "--approval", "approval-always")
	p = p.desktop()
	p.startPanel()
	// The person's browser is a script that notes what it was given.
	browser := p.folder("browser") + "/open"
	p.check(os.WriteFile(browser, []byte("#!/bin/sh\necho \"$*\" > \"$0.new\" && mv \"$0.new\" \"$0.got\"\n"), 0o755))
	p.Env = append(p.Env, "BROWSER="+browser)
	window := p.start(nil, "paddock-desktop")
	t.Cleanup(func() { p.paddock("quit") }) // ends the tray, also after a failure
	p.awaitPage()
	p.killService()
	p.awaitPage()

	p.awaitWindow(true)
	p.press("alt+F4")
	p.awaitWindow(false)
	equal(t, "with the window closed", p.sh(name, "echo running"), "running")

	call := p.tool(name, "exec", `{"command": "touch by-tray"}`)
	eventually(t, "a notification", func() bool { return p.notifications() == "1" })
	eventually(t, "the tray's answer", func() bool {
		p.clickTray("Allow once") // a click right after the request appears is ignored
		return exists(filepath.Join(folder, "by-tray"))
	})
	equal(t, "exit code", result[api.ExecResult](t, call).ExitCode, 0)
	eventually(t, "the notification to go", func() bool { return p.notifications() == "0" })

	call = p.tool(name, "exec", `{"command": "touch by-notification"}`)
	eventually(t, "a notification", func() bool { return p.notifications() == "1" })
	_, err := p.Output("dunstctl", "context")
	p.check(err)
	equal(t, "exit code", result[api.ExecResult](t, call).ExitCode, 0)
	contains(t, p.paddock("activity", name), "you (tray)", "you (notification)")
	_, err = p.Output("dunstctl", "close") // its menu, unlike a click, leaves a notification up
	p.check(err)

	fetch := p.background(name, "curl -sS http://"+onComputer(website(t)))
	p.awaitApproval(name)
	eventually(t, "a host's answer in the tray", func() bool {
		p.clickTray("Allow until it stops")
		return len(p.cards(name)) == 0
	})
	equal(t, "curl's status", fetch.status(), 0)

	p.sh(name, "fallocate -l 20M /tmp/big")
	p.paddock("set", name, "--disk", "16m")
	eventually(t, "the pause's notification", func() bool { return p.notifications() == "1" })
	p.paddock("set", name, "--disk", "1g")
	eventually(t, "the notification to go", func() bool { return p.notifications() == "0" })

	// A script stands in for an agent, whose turn ends with its process.
	agent := p.sh(name,
		`sh -c 'echo "$0" | /.paddock/guest turn; exec sleep 4242' '{"hook_event_name": "UserPromptSubmit"}' >/dev/null 2>&1 & echo $!`)
	eventually(t, "the turn in the tray", func() bool { return p.clickTray("1 running, 1 working") })
	p.sh(name, "kill "+agent)
	eventually(t, "the turn's notification", func() bool { return p.notifications() == "1" })

	eventually(t, "Stop in the tray", func() bool { return p.clickTray("Stop " + name + " (failed)") })
	p.awaitState(name, api.Stopped)
	eventually(t, "Start in the tray", func() bool { return p.clickTray("Start " + name + " (stopped)") })
	p.awaitState(name, api.Running)
	equal(t, "Open is in the tray", p.clickTray("Open Paddock"), true)
	p.awaitWindow(true)

	const login = "https://login.example/authorize?state=a~b*c&scope=x+y%20z"
	p.sh(name, "xdg-open '"+login+"'")
	eventually(t, "the card's first button to open the browser", func() bool {
		p.clickCard()
		return exists(browser + ".got")
	})
	opened, _ := os.ReadFile(browser + ".got")
	equal(t, "what the browser got", string(opened), login+"\n")

	dropped := p.folder("dropped")
	drag := p.dragger(dropped)
	eventually(t, "a dropped folder's sandbox", func() bool {
		if drag(); p.sandbox("dropped").Name != "" {
			return true
		}
		p.press("Return")
		return false
	})
	p.awaitState("dropped", api.Running)
	equal(t, "its folder", p.sandbox("dropped").Workdir, dropped)
	p.paddock("rm", "dropped")

	// However a request ends, its notification goes.
	eventually(t, "the older notifications to go", func() bool {
		_, _ = p.Output("dunstctl", "close-all") // the count tells
		return p.notifications() == "0"
	})
	for way, end := range map[string]func(*running){
		"an answer in a terminal": func(*running) { p.paddock("deny", p.awaitApproval(name).ID) },
		"its caller's end":        func(call *running) { p.check(call.Process.Kill()) },
	} {
		call := p.tool(name, "exec", `{"command": "touch never"}`)
		eventually(t, "a notification", func() bool { return p.notifications() == "1" })
		end(call)
		eventually(t, "the notification to go after "+way, func() bool { return p.notifications() == "0" })
	}
	p.tool(name, "exec", `{"command": "touch never"}`)
	eventually(t, "a notification", func() bool { return p.notifications() == "1" })
	p.check(window.Process.Signal(syscall.SIGTERM))
	equal(t, "the status of a window that is told to end", window.status(), 0)
	eventually(t, "the notification to go with the window", func() bool { return p.notifications() == "0" })
	window = p.start(nil, "paddock-desktop")
	eventually(t, "the new window's notification", func() bool { return p.notifications() == "1" })

	c := p.client()
	eventually(t, "Quit in the tray", func() bool { return p.clickTray("Quit, and stop 1 running") })
	equal(t, "the window's status", window.status(), 0)
	eventually(t, "the tray and the service to end", func() bool { return !p.trayRuns() && !c.Serving(context.Background()) })
	eventually(t, "the notification to go with Paddock", func() bool { return p.notifications() == "0" })
	equal(t, "containers running", p.podman("ps", "--quiet"), "")
}
