//go:build linux

package login

import (
	"encoding/xml"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type memory map[string]string

func (m memory) Read(name string) (string, error) {
	if text, ok := m[name]; ok {
		return text, nil
	}
	return "", fs.ErrNotExist
}

func (m memory) Write(name, text string) error {
	m[name] = text
	return nil
}

func (m memory) Remove(name string) error {
	_, err := m.Read(name)
	delete(m, name)
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnAndOff(t *testing.T) {
	for system, name := range map[string]string{
		"linux": "/config/autostart/paddock.desktop", "darwin": "/user/Library/LaunchAgents/app.paddock.desktop.plist", "windows": "Paddock",
	} {
		entries := memory{}
		item := Item{OS: system, UserHome: "/user", Config: "/config", Command: []string{"/bin/p"}, Entries: entries}
		other := item
		other.Instance = "abc"
		for _, on := range []bool{false, true, true, false} {
			check(t, item.Set(on))
			if _, written := entries[name]; written != on || item.Enabled() != on || other.Enabled() {
				t.Errorf("%s, set to %v: %v", system, on, entries)
			}
		}
	}
}

// GLib, which desktops start entries with, must hand the program its words to the letter.
func TestLinuxEntryStartsTheProgram(t *testing.T) {
	program := filepath.Join(t.TempDir(), "my $app's \"one\"")
	check(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o755))
	words := []string{"--hidden", "/a b/100%f/`x`;\\ü"}
	item := Item{OS: "linux", Config: t.TempDir(), Command: append([]string{program}, words...)}
	check(t, item.Set(true))
	check(t, exec.Command("desktop-file-validate", item.name()).Run())
	got, err := exec.Command("gio", "launch", item.name()).Output() // returns once the program has closed the output too
	if check(t, err); string(got) != strings.Join(words, "\n")+"\n" {
		t.Errorf("it got %q", got)
	}

	text, err := os.ReadFile(item.name())
	check(t, err)
	check(t, os.WriteFile(item.name(), append(text, "Hidden=true\r\n"...), 0o644))
	if item.Enabled() {
		t.Error("it reads as on, after the desktop's settings switched it off")
	}
}

func TestMacOSEntry(t *testing.T) {
	command := []string{"/Applications/R&D <x>/Paddock.app/Contents/MacOS/paddock-desktop", "--hidden"}
	text, err := Item{OS: "darwin", Command: command}.text()
	check(t, err)
	var plist struct {
		Words []string `xml:"dict>array>string"`
	}
	if check(t, xml.Unmarshal([]byte(text), &plist)); !slices.Equal(plist.Words, command) {
		t.Errorf("got %q", plist.Words)
	}
}

func TestWindowsEntry(t *testing.T) {
	text, err := Item{OS: "windows", Command: []string{`C:\My Apps\paddock-desktop.exe`, "--home", `D:\`}}.text()
	if check(t, err); text != `"C:\My Apps\paddock-desktop.exe" "--home" "D:\\"` {
		t.Errorf("got %s", text)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", "/a\nb", "control character"},
		{"darwin", "/private/var/folders/x/T/AppTranslocation/1/d/Paddock.app/Contents/MacOS/paddock-desktop", "move it to Applications"},
		{"windows", `C:\` + strings.Repeat("a", 260), "260 characters"},
	} {
		entries := memory{}
		err := (Item{OS: c[0], Command: []string{c[1]}, Entries: entries}).Set(true)
		if err == nil || !strings.Contains(err.Error(), c[2]) || len(entries) > 0 {
			t.Errorf("%s: %v, %v", c[0], err, entries)
		}
	}
}
