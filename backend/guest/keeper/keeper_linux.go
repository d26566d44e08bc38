package keeper

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/guest/mounter"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
)

const (
	// A plug-in that drops packets leaves a connection unanswered for this long.
	unanswered = 1500 * time.Millisecond
	// Some plug-ins apply a policy only a while after the pod has started.
	policyLag = 5 * time.Second
)

// Run is the guest's link.KeepCommand.
func Run(input io.Reader, output io.Writer) error {
	lines := bufio.NewReader(input)
	line, err := lines.ReadBytes('\n')
	if err != nil {
		return err
	}
	var asked link.Sealing
	if err := json.Unmarshal(line, &asked); err != nil {
		return err
	}
	var answer link.Seal
	if asked.Probe != "" {
		answer = seal(asked.Probe)
	}
	if err := errors.Join(dropUnshared(link.VolumeFolders, asked.Folders), json.NewEncoder(output).Encode(answer)); err != nil {
		return err
	}
	return mirror.Serve(struct {
		io.Reader
		io.Writer
	}{lines, output}, "/", func() error { return os.WriteFile(link.Admitted, nil, 0o600) })
}

// seal probes before it redirects, after which every address would answer.
func seal(probe string) (result link.Seal) {
	result.Unplugged = mounter.Unplug() == nil
	result.Reached = reaches(probe, policyLag)
	if err := mounter.Redirect(); errors.Is(err, os.ErrPermission) {
		result.NoRedirect = "the namespace lets no pod change its own network"
	} else if err != nil {
		result.NoRedirect = err.Error()
	}
	return result
}

// reaches reports whether a listener keeps answering for that long.
func reaches(address string, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); ; time.Sleep(patience / 20) {
		conn, err := net.DialTimeout("tcp", address, unanswered)
		if err != nil {
			return false
		}
		if conn.Close(); time.Now().After(deadline) {
			return true
		}
	}
}

// dropUnshared deletes the folders that are no longer shared, with what the mirror keeps beside them.
func dropUnshared(parent string, shared []string) (err error) {
	entries, _ := os.ReadDir(parent) // a new volume has none
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry.Name(), "."); !slices.Contains(shared, name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(parent, entry.Name())))
		}
	}
	return err
}
