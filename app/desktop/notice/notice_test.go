package notice

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"git.sr.ht/~jackmordaunt/go-toast/v2"
	"git.sr.ht/~jackmordaunt/go-toast/v2/tmpl"
)

var commands = []string{
	"ls]]><!-- ; rm -rf ~ --><![CDATA[ -l",
	"ls]]></text><text><![CDATA[; rm -rf ~",
	"echo ]]]>]]> ]] > <b>a</b> &amp; b",
}

func TestWindowsShowsTheWholeCommand(t *testing.T) {
	for _, command := range commands {
		var notification toast.Notification
		notification.Title, notification.Body = Escape("windows", command, command+"\nin /a")
		var sent bytes.Buffer
		if err := tmpl.XMLTemplate.Execute(&sent, notification); err != nil { // as Wails does
			t.Fatal(err)
		}
		var shown struct {
			Texts []string `xml:"visual>binding>text"`
		}
		if err := xml.Unmarshal(sent.Bytes(), &shown); err != nil || !slices.Equal(shown.Texts, []string{command, command + "\nin /a"}) {
			t.Errorf("%s: %q, %v", command, shown.Texts, err)
		}
	}
	for _, command := range []string{"ms-resource:x; rm -rf ~", "{ rm -rf ~; }"} {
		if _, body := Escape("windows", "", command); strings.HasPrefix(body, command) || !strings.HasSuffix(body, command) {
			t.Errorf("%s: %q", command, body)
		}
	}
}

func TestLinuxAndMacOSShowTheWholeCommand(t *testing.T) {
	for _, command := range commands {
		title, body := Escape("linux", command, command)
		var shown string
		if err := xml.Unmarshal([]byte("<p>"+body+"</p>"), &shown); err != nil || shown != command || title != command {
			t.Errorf("%s: %q, %q, %v", command, title, shown, err)
		}
		if title, body := Escape("darwin", command, command); title != command || body != command {
			t.Errorf("%s: %q, %q", command, title, body)
		}
	}
}
