package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"

	"github.com/getlantern/systray"

	"paddock/assets/icons"
	"paddock/backend/api"
	"paddock/backend/client"
)

const maxSandboxes = 15

type menu struct {
	service *client.Client
	icon    string
	// pictures keeps each icon alive, since on Linux systray reads it after SetIcon has returned.
	pictures map[string][]byte

	status, moreRequests, moreSandboxes, quit *item
	requests                                  []*request
	sandboxes                                 []*item
}

func newMenu(service *client.Client) *menu {
	m := &menu{service: service, pictures: map[string][]byte{}}
	for _, look := range []string{icons.Idle, icons.Running, icons.Waiting} {
		m.pictures[look] = icons.Tray(look, runtime.GOOS)
	}
	m.setIcon(icons.Idle)
	add := func() *item { return newItem(systray.AddMenuItem("", "")) }
	m.status = add()
	m.status.entry.Disable()
	add().set("Open Paddock", m.open)
	systray.AddSeparator()
	m.requests, m.moreRequests = newRequests(), add()
	systray.AddSeparator()
	for range maxSandboxes {
		m.sandboxes = append(m.sandboxes, add())
	}
	m.moreSandboxes = add()
	systray.AddSeparator()
	m.quit = add()
	m.showLost(nil)
	return m
}

func (m *menu) setIcon(name string) {
	if m.icon != name {
		m.icon = name
		systray.SetIcon(m.pictures[name])
	}
}

func (m *menu) open() { logFailure(m.service.Launch("paddock-desktop")) }

func (m *menu) openApprovals() {
	logFailure(m.service.LaunchWith("paddock-desktop", "--show", "approvals"))
}

func logFailure(err error) {
	if err != nil {
		slog.Warn("a menu action failed", "error", err)
	}
}

func (m *menu) showLost(error) {
	m.show(api.State{})
	m.status.set("Connecting…", nil)
}

func (m *menu) show(state api.State) {
	running, working, failed, waiting := 0, 0, 0, len(state.Approvals)
	for _, sandbox := range state.Sandboxes {
		if sandbox.State != api.Running {
			continue
		}
		running++
		switch status := sandbox.AgentStatus; {
		case status == nil:
		case status.State == api.AgentWorking:
			working++
		case status.Outcome == api.AgentFailed:
			failed++
		case status.Busy() && client.NeedsPerson(sandbox, state.Approvals):
			waiting++
		}
	}
	icon, status := icons.Idle, "No sandbox is running"
	if running > 0 {
		icon, status = icons.Running, fmt.Sprintf("%d running", running)
	}
	if working > 0 {
		status = fmt.Sprintf("%s, %d working", status, working)
	}
	if failed > 0 {
		status = fmt.Sprintf("%s, %d failed", status, failed)
	}
	if waiting > 0 {
		icon, status = icons.Waiting, fmt.Sprintf("%s, %d waiting for you", status, waiting)
	}
	m.setIcon(icon)
	m.status.set(status, nil)
	systray.SetTooltip("Paddock: " + status)
	m.showRequests(state)
	m.showSandboxes(state.Sandboxes)
	m.quit.set(client.QuitLabel(state), m.quitAll)
}

func (m *menu) quitAll() {
	err := m.service.Quit(context.Background())
	if logFailure(err); api.HasCode(err, api.CodeUnavailable) {
		systray.Quit() // no service can be started to tell it to
	}
}

func (m *menu) showSandboxes(sandboxes []api.Sandbox) {
	for i, it := range m.sandboxes {
		if i >= len(sandboxes) {
			it.set("", nil)
			continue
		}
		service := m.service.At(sandboxes[i].Location)
		sandbox, verb, toggle := sandboxes[i], "Start", service.Start
		if sandbox.State == api.Running || sandbox.State == api.Preparing || sandbox.State == api.Paused {
			verb, toggle = "Stop", service.Stop
		}
		state := string(sandbox.State)
		if sandbox.State == api.Running {
			state = cmp.Or(client.Doing(sandbox), state)
		}
		if sandbox.Isolation == api.Host {
			state += ", not isolated"
		}
		it.set(fmt.Sprintf("%s %s (%s)", verb, client.NameAt(sandbox.Name, sandbox.Location), state), func() {
			if _, err := toggle(context.Background(), sandbox.Name); err != nil {
				m.open() // the window shows why
			}
		})
	}
	m.moreSandboxes.set(overflow(len(sandboxes)-maxSandboxes, "more…"), m.open)
}

// overflow counts what a list has no room for. It is empty if all of it fits.
func overflow(count int, words string) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprint(count, " ", words)
}
