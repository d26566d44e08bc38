package ssh

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/home"
)

// TunnelCommand is what paddock is run with on the server.
// It prints Mark and Ready, with any notice, and then carries the service's socket.
const (
	TunnelCommand = "tunnel"
	Ready         = "ready"
)

// findFolder sets d to where the server keeps the paddock that it was sent.
const findFolder = `d="${PADDOCK_HOME:+$PADDOCK_HOME/data}"; d="${d:-${XDG_DATA_HOME:-$HOME/.local/share}/paddock}/bin"`

// script tells what is there, takes a program if it is given a size, and runs that. One login does all of it.
// Any login shell must pass it on whole, so it has no backslash, quote, bang or line break.
var script = strings.Join([]string{
	findFolder,
	`echo`,
	`echo "` + Mark + `has $(uname -s) $(uname -m) $("$d/paddock" version --json 2>/dev/null </dev/null)"`,
	`read size || exit 1`,
	`t="$d/paddock.$$"`,
	`[ "$size" = 0 ] || (umask 077 && mkdir -p "$d" && head -c "$size" >"$t" && [ $(wc -c <"$t") = "$size" ] && chmod 700 "$t" && ` +
		`"$t" version >/dev/null </dev/null && mv -f "$t" "$d/paddock") || { rm -f "$t"; exit 1; }`,
	`exec "$d/paddock" ` + TunnelCommand,
}, "; ")

// Options say where to go, and with which paddock.
type Options struct {
	Address  string
	AuthSock string
	Program  string
	// Original is Program in this version, even if an upgrade has replaced that file.
	Original string
	Release  home.Release
	// Step tells the person of what takes a while.
	Step func(string)
}

// Dial returns a connection to the socket of the service on a server, until ctx ends. The notice is for the person.
func Dial(ctx context.Context, options Options) (conn io.ReadWriteCloser, notice string, err error) {
	target, err := ParseTarget(options.Address)
	if err != nil {
		return nil, "", err
	}
	s, err := start(ctx, target, options.AuthSock)
	if err != nil {
		return nil, "", err
	}
	has, err := s.expect("has", time.Minute)
	if err == nil {
		err = s.provide(has, options)
	}
	if err == nil {
		notice, err = s.expect(Ready, 3*time.Minute)
	}
	if err != nil {
		s.Close()
		return nil, "", err
	}
	return s, notice, nil
}

// provide sends this version, unless the server has it or a later one, which could not open its data.
func (s *session) provide(has string, options Options) error {
	system, rest, _ := strings.Cut(has, " ")
	machine, described, _ := strings.Cut(rest, " ")
	var there home.Release
	_ = json.Unmarshal([]byte(described), &there) // there is none, or it is broken
	here := options.Release
	here.Written, there.Written = time.Time{}, time.Time{} // a copy's date says nothing of its version
	if there.Version == here.Version || there.Supersedes(here) {
		_, _ = fmt.Fprintln(s, 0) // expect reports a broken session
		return nil
	}
	program, size, err := openProgram(options.Program, options.Original, system, machine)
	if err != nil {
		return err
	}
	defer program.Close()
	_, err = fmt.Fprintln(s, size)
	for sent, tenth := int64(0), size/10+1; err == nil && sent < size; sent += tenth {
		options.Step(fmt.Sprintf("Putting Paddock %s on %s: %d%% of %d MB.", here.Version, s.target.Host, 100*sent/size, size>>20))
		_, err = io.CopyN(s.Writer, program, min(tenth, size-sent))
	}
	if err != nil {
		return s.failure()
	}
	options.Step("Starting Paddock on " + s.target.Host + ".")
	return nil
}

// openProgram finds the paddock for a server: this one, or one that the package carries.
func openProgram(self, original, system, machine string) (*os.File, int64, error) {
	arch, known := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64"}[machine]
	if system != "Linux" || !known {
		return nil, 0, api.Errorf(api.CodeInvalid, "The server runs %.30q on %.30q.", system, machine).
			Then("Choose one that runs Linux on amd64 or arm64.")
	}
	folder, name := filepath.Dir(self), "paddock-linux-"+arch
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		folder = filepath.Dir(resolved)
	}
	places := []string{filepath.Join(folder, name), filepath.Join(folder, "..", "lib", "paddock", name),
		filepath.Join(folder, "..", "Resources", name)}
	if runtime.GOOS == "linux" && runtime.GOARCH == arch {
		places = []string{original}
	}
	for _, place := range places {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			program, err := os.Open(place)
			return program, info.Size(), err
		}
	}
	return nil, 0, api.Errorf(api.CodeNotFound, "This Paddock carries no program for Linux on %s.", arch).
		Then("Put %s of the same version in %s, or install Paddock on the server and use a pairing URL.", name, folder)
}
