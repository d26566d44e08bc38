package port

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

func newTable(reserved int) *Table {
	return &Table{Reserved: func(port int) bool { return port == reserved }, Changed: func() {}}
}

// attach adds a sandbox whose servers all say its name and their port.
func attach(t *testing.T, table *Table, name string, ports ...int) *Sandbox {
	s := table.Attach(func(port int) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			fmt.Fprint(far, name, port)
			far.Close()
		}()
		return near, nil
	})
	t.Cleanup(s.Close)
	s.Report(listeners(ports...))
	return s
}

func listeners(ports ...int) (list []link.Listener) {
	for _, port := range ports {
		list = append(list, link.Listener{Port: port})
	}
	return list
}

func heard(port int) string {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return "nothing"
	}
	defer conn.Close()
	said, _ := io.ReadAll(conn)
	return string(said)
}

// occupy takes a port below the range that the system hands out, so that it stays free once it is closed.
func occupy(t *testing.T, host string) (net.Listener, int) {
	for port := 27_100; port < 27_900; port++ {
		if listener, err := net.Listen("tcp", net.JoinHostPort(host, fmt.Sprint(port))); err == nil {
			t.Cleanup(func() { listener.Close() })
			return listener, port
		}
	}
	return nil, 0
}

func free(t *testing.T) int {
	listener, port := occupy(t, "127.0.0.1")
	listener.Close()
	return port
}

func TestReservedOrHalfTakenPortGetsAnotherNumber(t *testing.T) {
	port := free(t)
	s := attach(t, newTable(port), "a", port)
	if got := s.List()[0]; got.HostPort == port || heard(got.HostPort) != fmt.Sprint("a", port) || heard(port) != "nothing" {
		t.Errorf("reserved: %+v", got)
	}
	if _, half := occupy(t, "::1"); half != 0 {
		if got := attach(t, newTable(0), "b", half).List()[0]; got.HostPort == half || heard(half) != "nothing" {
			t.Errorf("taken on IPv6 alone: %+v", got)
		}
	}
}

func TestChoiceOutlivesAServersRestart(t *testing.T) {
	port := free(t)
	s := attach(t, newTable(5432), "a", port, 5432)
	for number, forward := range map[int]bool{port: false, 5432: true} {
		if _, err := s.Set(number, forward); err != nil {
			t.Fatal(err)
		}
	}
	s.Report(nil)
	if _, err := s.Set(port, true); !api.HasCode(err, api.CodeNotFound) {
		t.Error(err)
	}
	s.Report(listeners(port, 5432))
	if got := s.List(); heard(got[0].HostPort) != "a5432" || got[1].HostPort != 0 || heard(port) != "nothing" {
		t.Errorf("%+v", got)
	}
}

func TestGuestsReportIsBounded(t *testing.T) {
	table := &Table{Reserved: func(int) bool { return true }, Changed: func() {}}
	s := attach(t, table, "a")
	report := append(listeners(-1, 0, 70_000), link.Listener{Port: 1, Program: "\x1b[2J" + strings.Repeat("x", 1000)})
	for port := range 1000 {
		report = append(report, link.Listener{Port: 40_000 + port})
	}
	s.Report(report)
	if got := s.List(); len(got) != maxListed || len(table.byHostPort) != maxForwarded ||
		len(got[0].Program) != maxProgram || !strings.HasPrefix(got[0].Program, `\x1b`) {
		t.Errorf("%d listed, %d forwarded, the first %+v", len(got), len(table.byHostPort), got[0])
	}
	s.Close()
	if s.Report(report); len(table.byHostPort) > 0 {
		t.Error("a report after the end opened a port")
	}
}

func TestParsePage(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/x?redirect_uri=http%3A%2F%2Flocalhost%3A1455%2Fcb&s=a+b": "1455 0",
		"https://a.example/?redirect_uri=http://[::1]:9/":                           "9 0",
		"https://a.example/?redirect_uri=https://b.example:9/":                      "0 0",
		"HTTP://127.0.0.1:5173/":                                                    "0 5173", "http://app.localhost": "0 80",
		"file:///etc/passwd": "", "javascript:alert(1)": "", "https://": "", "//a.example": "", "-x": "",
		"https://a.example@b.example": "", "https://а.example": "",
		`https://a.example\@b.example`: "", "https://a.example/\" --x": "", "https://a.example/" + strings.Repeat("x", 9000): "",
	} {
		page, err := ParsePage(address)
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(page.Callback, page.own) != want {
			t.Errorf("%.60s: %+v, %v", address, page, err)
		}
	}
}

func TestPageNeverLeadsToAProgramOfTheComputers(t *testing.T) {
	_, taken := occupy(t, "127.0.0.1")
	s := attach(t, newTable(0), "a", taken)
	prepare := func(format string, port int) (string, error) {
		page, _ := ParsePage(fmt.Sprintf(format, port))
		return s.Prepare(page)
	}
	if _, err := prepare("https://a.example/?redirect_uri=http://localhost:%d/", taken); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("a callback: %v", err)
	}
	if _, err := prepare("http://localhost:%d/admin", 1); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("a port that the sandbox has no server on: %v", err)
	}
	if got, err := prepare("http://localhost:%d/a?b", taken); got != fmt.Sprintf("http://localhost:%d/a?b", s.List()[0].HostPort) {
		t.Errorf("its own page: %s, %v", got, err)
	}
}
