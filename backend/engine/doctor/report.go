package doctor

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/host"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

// How much of each log a report reads, and how much of that it shows.
const (
	logBytes = 256 << 10
	logLines = 60
)

// Variables that change what Paddock or an engine does. A report names those that are set, and gives no value.
var tellingVariables = []string{
	"PADDOCK_HOME", "CONTAINER_HOST", "DOCKER_HOST",
	"CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF", "CONTAINERS_MACHINE_PROVIDER", "STORAGE_DRIVER",
	"XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE",
}

// Subject is what a report tells of beyond the checks.
type Subject struct {
	Service   api.Service
	Sandboxes []api.Sandbox
	// Records and Secrets are read only for what must not appear.
	Records []store.Sandbox
	Secrets []string
}

// Report describes this computer for a bug report. It holds only facts that were
// picked for it, and the ends of logs; all of it is then cleared of secrets.
func (c *Checker) Report(ctx context.Context, endpoint string, subject Subject) api.Report {
	secrets := slices.Concat(subject.Secrets, secretsIn(append(os.Environ(), "ENDPOINT="+endpoint)))
	for _, record := range subject.Records {
		secrets = slices.Concat(secrets, slices.Collect(maps.Values(record.Env)), secretsIn(record.Packages.Env))
	}
	var facts strings.Builder
	platform, _, release, _ := host.PlatformInformationWithContext(ctx) // what is unknown stays empty
	kernel, _ := host.KernelVersionWithContext(ctx)
	fmt.Fprintf(&facts, "Paddock %s, %s\n%s/%s, %s %s, kernel %s\n", subject.Service.Version, time.Now().UTC().Format(time.RFC3339),
		runtime.GOOS, runtime.GOARCH, platform, release, kernel)
	set := slices.DeleteFunc(slices.Clone(tellingVariables), func(name string) bool { return os.Getenv(name) == "" })
	fmt.Fprintf(&facts, "Variables set: %s\n\n== Checks\n", strings.Join(set, " "))
	s := c.try(ctx, endpoint)
	for _, check := range c.computer().examine(ctx, s) {
		fmt.Fprintln(&facts, strings.TrimSpace(fmt.Sprintf("%-5s %-8s %s %s", check.Status, check.ID, check.Detail, check.Fix)))
	}
	if setup := s.setup; setup != nil {
		fmt.Fprintf(&facts, "\n== %s %s\narchitecture %s, in a VM: %t, storage driver %s, runtime %s, SELinux: %t\n"+
			"cgroup %s by %s, controllers: %s\n", s.info.Name, s.info.Version,
			s.info.Arch, s.info.InVM, setup.Driver, setup.Runtime, setup.SELinux,
			setup.Cgroups, setup.CgroupManager, strings.Join(setup.Controllers, " "))
	}
	fmt.Fprintf(&facts, "\n== Sandboxes: %d\n", len(subject.Sandboxes))
	for _, sandbox := range subject.Sandboxes {
		line := fmt.Sprintf("%s: %s, %s, agent %s, folders: %d, memory cap: %s. %s",
			sandbox.Name, sandbox.State, sandbox.Isolation, sandbox.Agent, len(sandbox.Folders), sandbox.Limits.Memory.Held, sandbox.Reason)
		fmt.Fprintln(&facts, strings.TrimSpace(line))
	}
	text := redact(facts.String(), secrets)
	if last := c.Job(); last != nil {
		text += "\n== The last fix: " + string(last.State) + "\n" + lastLines(redact(wholeLines(last.Log, last.LogBytes), secrets))
	}
	for _, log := range c.Logs {
		if end := readEnd(log); end != "" {
			text += "\n== " + filepath.Base(log) + "\n" + lastLines(redact(end, secrets))
		}
	}
	if home := subject.Service.UserHome; len(home) > 1 {
		text = strings.ReplaceAll(text, home, "~")
	}
	var shown strings.Builder
	for line := range strings.Lines(text) {
		shown.WriteString(visible.Text(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return api.Report{Text: shown.String()}
}

// readEnd is empty for a log that cannot be read.
func readEnd(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-logBytes), min(size, logBytes)))
	return wholeLines(string(end), size)
}

// wholeLines drops the first line of a log's end if it was cut, as half a secret would not be recognised.
func wholeLines(end string, size int64) string {
	if size > int64(len(end)) {
		_, end, _ = strings.Cut(end, "\n")
	}
	return end
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-logLines):], "\n") + "\n"
}
