// Package tunnel puts a matching paddock on a server, and reaches its service, over the input and output of one shell there.
// How that shell is run is the caller's business: by ssh, or in a pod.
package tunnel

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"paddock/backend/home"
)

const (
	// Command is what paddock is run with on the server. It prints Mark and Ready, with any notice, and then carries the service's socket.
	Command = "tunnel"
	// Supervised is its flag for a server where something else starts the service.
	Supervised = "supervised"
	// Mark begins the lines that are meant for Paddock. A login script may print anything before them.
	Mark = "@paddock@ "
	// Ready is the word of the last of them.
	Ready = "ready"

	maxNoise = 1 << 20
)

// FindFolder sets d to where the server keeps the paddock that it was sent.
const FindFolder = `d="${PADDOCK_HOME:+$PADDOCK_HOME/data}"; d="${d:-${XDG_DATA_HOME:-$HOME/.local/share}/paddock}/bin"`

// Script tells what is there, takes a program if it is given a size, and runs that. One login does all of it, and flags may follow it.
// Any login shell must pass it on whole, so it has no backslash, quote, bang or line break.
const Script = FindFolder + `; echo; ` +
	`echo "` + Mark + `has $(uname -s) $(uname -m) $("$d/paddock" version --json 2>/dev/null </dev/null)"; ` +
	`read size || exit 1; ` +
	`t="$d/paddock.$$"; ` +
	`[ "$size" = 0 ] || (umask 077 && mkdir -p "$d" && head -c "$size" >"$t" && [ $(wc -c <"$t") = "$size" ] && chmod 700 "$t" && ` +
	`"$t" version >/dev/null </dev/null && mv -f "$t" "$d/paddock") || { rm -f "$t"; exit 1; }; ` +
	`exec "$d/paddock" ` + Command

// Shell is the input and output of one run of Script.
type Shell interface {
	io.ReadWriteCloser
	// Failure ends the run, and says what went wrong with it.
	Failure() error
}

// Options say which paddock to send.
type Options struct {
	Program string
	// Original is Program in this version, even if an upgrade has replaced that file.
	Original string
	Release  home.Release
	// Step tells the person of what takes a while.
	Step func(string)
}

// Conn is a connection to the socket of a server's service.
type Conn struct {
	io.WriteCloser
	*bufio.Reader
	// Notice is for the person, and Sent says that the server was given this version just now.
	Notice string
	Sent   bool
	shell  Shell
}

// Open takes a shell as far as the service, or else closes it. The server is what the steps call it.
func Open(shell Shell, server string, options Options) (*Conn, error) {
	c := &Conn{WriteCloser: shell, Reader: bufio.NewReaderSize(shell, 64<<10), shell: shell}
	has, err := c.expect("has", time.Minute)
	if err == nil {
		err = c.provide(has, server, options)
	}
	if err == nil {
		c.Notice, err = c.expect(Ready, 3*time.Minute)
	}
	if err != nil {
		shell.Close()
		return nil, err
	}
	return c, nil
}

// expect skips to the marked line with that word, and returns the rest of it.
func (c *Conn) expect(word string, patience time.Duration) (string, error) {
	defer time.AfterFunc(patience, func() { c.Close() }).Stop()
	for skipped := 0; skipped < maxNoise; {
		line, err := c.ReadSlice('\n')
		if rest, found := strings.CutPrefix(string(line), Mark+word); found && err == nil {
			return strings.TrimSpace(rest), nil
		}
		if skipped += len(line); err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // bufio returns it bare
			break
		}
	}
	return "", c.shell.Failure()
}

// provide sends this version, unless the server has it or a later one, which could not open its data.
func (c *Conn) provide(has, server string, options Options) error {
	system, rest, _ := strings.Cut(has, " ")
	machine, described, _ := strings.Cut(rest, " ")
	var there home.Release
	_ = json.Unmarshal([]byte(described), &there) // there is none, or it is broken
	here := options.Release
	here.Written, there.Written = time.Time{}, time.Time{} // a copy's date says nothing of its version
	if there.Version == here.Version || there.Supersedes(here) {
		_, _ = fmt.Fprintln(c, 0) // expect reports a broken session
		return nil
	}
	program, size, err := openProgram(options.Program, options.Original, system, machine)
	if err != nil {
		return err
	}
	defer program.Close()
	_, err = fmt.Fprintln(c, size)
	for sent, tenth := int64(0), size/10+1; err == nil && sent < size; sent += tenth {
		options.Step(fmt.Sprintf("Putting Paddock %s on %s: %d%% of %d MB.", here.Version, server, 100*sent/size, size>>20))
		_, err = io.CopyN(c.shell, program, min(tenth, size-sent))
	}
	if err != nil {
		return c.shell.Failure()
	}
	c.Sent = true
	options.Step("Starting Paddock on " + server + ".")
	return nil
}
