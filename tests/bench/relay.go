package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/backend/api"
)

const (
	downloadSize = 512 << 20
	eventCount   = 300
)

// outsideWorld serves a download, an endless one, and events that each hold the time at which they were sent.
func outsideWorld() *httptest.Server {
	block := make([]byte, 1<<20)
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/events" {
			for range eventCount {
				time.Sleep(5 * time.Millisecond)
				fmt.Fprintln(w, time.Now().UnixNano())
				_ = http.NewResponseController(w).Flush()
			}
			return
		}
		size := downloadSize
		if request.URL.Path == "/endless" {
			size = 1 << 50
		}
		w.Header().Set("Content-Length", strconv.Itoa(size))
		for sent, err := 0, error(nil); sent < size && err == nil; sent += len(block) {
			_, err = w.Write(block)
		}
	}))
}

func (b *bench) relay() error {
	world, keyed := outsideWorld(), outsideWorld()
	defer world.Close()
	defer keyed.Close()
	inside := func(server *httptest.Server) string {
		return fmt.Sprint("host.paddock.internal:", server.Listener.Addr().(*net.TCPAddr).Port)
	}
	_, noRule := b.Output("paddock", "net", "allow", "bench", inside(world))
	_, noKey := b.Feed(strings.NewReader("made-up-key-for-the-bench"), "paddock", "secret", "set", "bench",
		"--env", "BENCH_KEY", "--host", inside(keyed))
	if err := errors.Join(noRule, noKey); err != nil {
		return err
	}
	return errors.Join(b.download(inside(world), inside(keyed)), b.events(keyed.URL, inside(keyed)), b.typing(inside(world)))
}

func (b *bench) download(host, keyedHost string) error {
	curl := func(args ...string) func() error {
		return b.program("paddock", append([]string{"exec", "bench", "--", "curl", "-sSf", "-o", "/dev/null"}, args...)...)
	}
	times, err := medians(5, b.rawStdio, b.program("podman", "exec", b.container, "true"), curl("--proxytunnel", host),
		curl(host), curl(keyedHost))
	if err != nil {
		return err
	}
	raw := times[0] - times[1] // without the time that an exec takes to start
	b.within("512 MB through a tunnel, as HTTPS goes", times[2], "raw stdio", raw, 2)
	b.within("512 MB as a proxied request", times[3], "raw stdio", raw, 2)
	b.within("512 MB searched for a key", times[4], "raw stdio", raw, 2)
	return nil
}

// rawStdio sends as much into the container, in the same direction, with nothing but the engine in between.
func (b *bench) rawStdio() error {
	zeroes, err := os.Open("/dev/zero")
	if err != nil {
		return err
	}
	defer zeroes.Close()
	_, err = b.Feed(bufio.NewReaderSize(io.LimitReader(zeroes, downloadSize), 1<<20), "podman", "exec",
		"-i", b.container, "dd", "of=/dev/null", "bs=1M")
	return err
}

// eventDelay prints the median age of the events at an address, in nanoseconds.
const eventDelay = `import statistics, sys, time, urllib.request
print(int(statistics.median(time.time_ns() - int(line) for line in urllib.request.urlopen(sys.argv[1] + "/events"))))`

func (b *bench) events(direct, keyedHost string) error {
	printed, err := b.Output("paddock", "exec", "bench", "--", "python3", "-c", eventDelay, "http://"+keyedHost)
	if err != nil {
		return err
	}
	relayed, err := strconv.Atoi(strings.TrimSpace(printed))
	if err != nil {
		return err
	}
	response, err := http.Get(direct + "/events")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var ages []time.Duration
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		sent, _ := strconv.ParseInt(lines.Text(), 10, 64)
		ages = append(ages, time.Since(time.Unix(0, sent)))
	}
	if len(ages) != eventCount {
		return fmt.Errorf("%d of %d events came", len(ages), eventCount)
	}
	ours, theirs := time.Duration(relayed), percentile(ages, 50)
	b.add(ours-theirs < 2*time.Millisecond, "streamed event, with a key", millis(ours), "no relay "+millis(theirs),
		millis(ours-theirs)+" added", "under 2 ms added")
	return nil
}

func percentile(times []time.Duration, rank int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*rank/100]
}

// typing times the echo of single keys in a terminal: first at rest, then beside a download.
func (b *bench) typing(host string) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	terminal, err := b.service.Exec(ctx, "bench", api.Command{Argv: []string{"cat"}, Stdin: true, TTY: &api.Size{Cols: 80, Rows: 24}})
	if err != nil {
		return err
	}
	defer terminal.Close()
	screen, echoes := io.Pipe()
	go func() {
		_, err := terminal.Wait(echoes, io.Discard)
		echoes.CloseWithError(err)
	}()
	press := func() (times []time.Duration, err error) {
		for ; len(times) < 300 && err == nil; time.Sleep(5 * time.Millisecond) {
			start := time.Now()
			if _, err = terminal.Write([]byte("x")); err == nil {
				_, err = screen.Read(make([]byte, 1))
			}
			times = append(times, time.Since(start))
		}
		return times, err
	}
	idle, err := press()
	if err != nil {
		return err
	}
	download := b.Command(ctx, "paddock", "exec", "bench", "--", "curl", "-sSf", "--proxytunnel", "-o", "/dev/null", host+"/endless")
	if err := download.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- download.Wait() }()
	time.Sleep(300 * time.Millisecond) // up to speed
	busy, err := press()
	if len(ended) > 0 {
		return fmt.Errorf("the download ended early: %w", <-ended)
	}
	slow := percentile(busy, 95)
	b.add(slow < 20*time.Millisecond, "key echo during a download, 95th percentile", millis(slow),
		"at rest "+millis(percentile(idle, 95)), "", "under 20 ms")
	return err
}
