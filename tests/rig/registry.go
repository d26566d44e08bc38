package rig

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// Line is how the way to the registry behaves.
type Line string

// The states of the line.
const (
	Fast Line = "fast"
	Slow Line = "slow" // so that progress can be seen
	Cut  Line = "cut"  // a download breaks off partway, and none resumes
)

// Registry is a real image registry on the loopback that serves the fixture image.
type Registry struct {
	Address string
	// Image is the fixture's name in it.
	Image string

	line  atomic.Value
	front *httptest.Server
	stop  func()
}

// StartRegistry starts the registry behind a line that is Fast at first.
func StartRegistry() (*Registry, error) {
	storage, err := cached("registry", func(storage string) error {
		transport, stop, err := runRegistry(storage)
		if err != nil {
			return err
		}
		defer stop()
		return pushFixture(&http.Client{Transport: transport})
	})
	if err != nil {
		return nil, err
	}
	transport, stop, err := runRegistry(storage)
	if err != nil {
		return nil, err
	}
	r := &Registry{stop: stop}
	r.Set(Fast)
	r.front = httptest.NewServer(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(&url.URL{Scheme: "http", Host: "registry"}) },
		ModifyResponse: func(response *http.Response) error {
			if strings.Contains(response.Request.URL.Path, "/blobs/") && response.ContentLength > 1<<20 {
				response.Body = &throttled{ReadCloser: response.Body, registry: r, resumed: response.StatusCode == http.StatusPartialContent}
			}
			return nil
		},
	})
	r.Address = r.front.Listener.Addr().String()
	r.Image = r.Address + "/fixture:latest"
	return r, nil
}

// Set changes the line, also for downloads under way.
func (r *Registry) Set(line Line) { r.line.Store(line) }

// Close stops the registry.
func (r *Registry) Close() {
	r.front.CloseClientConnections()
	r.front.Close()
	r.stop()
}

type throttled struct {
	io.ReadCloser
	registry *Registry
	resumed  bool
	passed   int
}

func (t *throttled) Read(buffer []byte) (int, error) {
	switch t.registry.line.Load() {
	case Slow:
		time.Sleep(20 * time.Millisecond)
	case Cut:
		if t.resumed || t.passed > 2<<20 {
			return 0, errors.New("the line was cut")
		}
	}
	n, err := t.ReadCloser.Read(buffer)
	t.passed += n
	return n, err
}

func runRegistry(storage string) (transport *http.Transport, stop func(), err error) {
	dir, err := os.MkdirTemp("", "registry")
	if err != nil {
		return nil, nil, err
	}
	socket, config := filepath.Join(dir, "socket"), filepath.Join(dir, "config.yml")
	settings := fmt.Sprintf("version: 0.1\nstorage:\n  filesystem:\n    rootdirectory: %q\nhttp:\n  net: unix\n  addr: %q\n", storage, socket)
	cmd := exec.Command("docker-registry", "serve", config)
	if err := errors.Join(os.WriteFile(config, []byte(settings), 0o600), cmd.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() { _ = errors.Join(cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(dir)) }
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := dial(context.Background(), "", "")
		if err == nil {
			return &http.Transport{DialContext: dial}, stop, conn.Close()
		}
		if time.Now().After(deadline) {
			stop()
			return nil, nil, fmt.Errorf("the registry did not start: %w", err)
		}
	}
}

// pushFixture uploads the fixture as an OCI image of two layers.
func pushFixture(client *http.Client) error {
	path, err := RootFS()
	if err != nil {
		return err
	}
	rootfs, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	send := func(method, address, mediaType string, body []byte) (location string) {
		request, _ := http.NewRequest(method, address, bytes.NewReader(body))
		request.Header.Set("Content-Type", mediaType)
		response, sendErr := client.Do(request)
		if err = errors.Join(err, sendErr); sendErr != nil {
			return ""
		}
		defer response.Body.Close()
		if response.StatusCode >= http.StatusBadRequest {
			err = errors.Join(err, fmt.Errorf("%s %s: %s", method, address, response.Status))
		}
		return response.Header.Get("Location")
	}
	const repository = "http://registry/v2/fixture"
	upload := func(mediaType string, blob []byte) map[string]any {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(blob))
		send(http.MethodPut, send(http.MethodPost, repository+"/blobs/uploads/", "", nil)+"&digest="+digest, "application/octet-stream", blob)
		return map[string]any{"mediaType": mediaType, "digest": digest, "size": len(blob)}
	}
	var layers, unzippedDigests []any
	for _, layer := range [][]byte{rootfs, ballast(24 << 20)} {
		unzipped, zipErr := gzip.NewReader(bytes.NewReader(layer))
		if zipErr != nil {
			return zipErr
		}
		sum := sha256.New()
		if _, err := io.Copy(sum, unzipped); err != nil {
			return err
		}
		layers = append(layers, upload("application/vnd.oci.image.layer.v1.tar+gzip", layer))
		unzippedDigests = append(unzippedDigests, fmt.Sprintf("sha256:%x", sum.Sum(nil)))
	}
	config, _ := json.Marshal(map[string]any{
		"os": "linux", "architecture": runtime.GOARCH, "rootfs": map[string]any{"type": "layers", "diff_ids": unzippedDigests},
		"history": []any{map[string]string{"comment": "Debian"}, map[string]string{"comment": "ballast"}},
	})
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	manifest, _ := json.Marshal(map[string]any{
		"schemaVersion": 2, "mediaType": manifestType, "config": upload("application/vnd.oci.image.config.v1+json", config), "layers": layers,
	})
	send(http.MethodPut, repository+"/manifests/latest", manifestType, manifest)
	return err
}
