package stress

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// resourceCounts counts what a service holds, by kind.
type resourceCounts map[string]int

// pooled is how many more of a kind may be held afterwards: the connections that the test's client
// and the service's engine clients keep for the next call. A leak of one for each use is far above it.
var pooled = resourceCounts{
	"goroutine net/http.(*conn).serve":            8,
	"goroutine net/http.(*persistConn).readLoop":  8,
	"goroutine net/http.(*persistConn).writeLoop": 8,
	"descriptor socket":                           16,
}

func (s site) profile(query string) string {
	s.Helper()
	profiles := http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return s.Home().Dial(ctx) }, DisableKeepAlives: true,
	}}
	response, err := profiles.Get("http://paddock/debug/pprof/" + query)
	s.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if s.check(err); response.StatusCode != http.StatusOK {
		s.Fatalf("%s: %s", query, response.Status)
	}
	return string(text)
}

// heap is how many bytes of the service's are alive. A reading also counts what a busy service
// has thrown away since the collection, so the least of a few is the nearest.
func (s site) heap() int {
	least := math.MaxInt
	for range 5 {
		size, err := strconv.Atoi(regexp.MustCompile(`# HeapAlloc = (\d+)`).FindStringSubmatch(s.profile("heap?gc=1&debug=1"))[1])
		s.check(err)
		least = min(least, size)
	}
	return least
}

// resources names goroutines by the function that they began in.
func (s site) resources() resourceCounts {
	counts := resourceCounts{}
	_, stacks, _ := strings.Cut(s.profile("goroutine?debug=1"), "\n")
	for stack := range strings.SplitSeq(strings.TrimSpace(stacks), "\n\n") {
		lines := strings.Split(stack, "\n")
		count, err := strconv.Atoi(strings.Fields(lines[0])[0])
		s.check(err)
		if bottom := strings.Fields(lines[len(lines)-1]); bottom[0] == "#" && len(bottom) > 2 {
			function, _, _ := strings.Cut(bottom[2], "+0x")
			counts["goroutine "+function] += count
		}
	}
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.pid))
	if s.check(err); len(descriptors) == 0 || len(counts) == 0 {
		s.Fatal("the service's goroutines or descriptors cannot be read")
	}
	for _, descriptor := range descriptors {
		if target, err := os.Readlink(descriptor); err == nil {
			kind, _, _ := strings.Cut(target, ":[")
			counts["descriptor "+kind]++
		}
	}
	return counts
}

// expectNoLeak waits for the service to hold no more than it did before.
func (s site) expectNoLeak(before resourceCounts) {
	s.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		now, leaks := s.resources(), ""
		for _, kind := range slices.Sorted(maps.Keys(now)) {
			if now[kind] > before[kind]+pooled[kind] {
				leaks += fmt.Sprintf("%s: %d, and %d before\n", kind, now[kind], before[kind])
			}
		}
		if leaks == "" {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("the service leaks:\n%s\n%s", leaks, s.profile("goroutine?debug=1"))
		}
	}
}

// expectNothingLeft checks the engine and the disk, once every sandbox is removed.
func (s site) expectNothingLeft() {
	s.Helper()
	for _, list := range [][]string{{"ps", "--all", "--format", "{{.Names}}"}, {"volume", "ls", "--quiet"}} {
		left, err := s.Output("podman", list...)
		if s.check(err); strings.TrimSpace(left) != "" {
			s.Errorf("podman %s still lists:\n%s", list[0], left)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(s.Home().Data, "sandboxes", "*")); left != nil {
		s.Errorf("folders are left: %v", left)
	}
}
