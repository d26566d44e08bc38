package terminal

import (
	"io"
	"os"
	"testing"
)

// typing is a Windows console as Go reads it: an empty text stands for Ctrl-Z.
type typing []string

func (t *typing) Read(into []byte) (int, error) {
	if len(*t) == 0 {
		return 0, os.ErrClosed
	}
	next := (*t)[0]
	if *t = (*t)[1:]; next == "" {
		return 0, io.EOF
	}
	return copy(into, next), nil
}

func TestCtrlZIsAKeyOnAWindowsConsole(t *testing.T) {
	for _, c := range []struct {
		goos       string
		isTerminal bool
		want       string
	}{{"windows", true, "vi\x1afg"}, {"windows", false, "vi"}, {"linux", true, "vi"}} {
		if got, _ := io.ReadAll(keys(c.goos, c.isTerminal, &typing{"vi", "", "fg"})); string(got) != c.want {
			t.Errorf("%+v reads %q", c, got)
		}
	}
}
