package kubernetes

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
	"paddock/tests/foldertest"
)

var must = foldertest.Must

// cluster stands in for the API and the nodes. A keeper's mirror is the real one. The system tests have a real cluster.
type cluster struct {
	t   *testing.T
	url string
	// node has the keeper's folders, and data the service's.
	node, data foldertest.Folder
	// These are set before a start: what a keeper finds, whether pods may have NET_ADMIN, and the status of one that cannot run.
	seal     link.Seal
	baseline bool
	stuck    *corev1.PodStatus

	mu       sync.Mutex // guards the rest
	objects  map[string]json.RawMessage
	version  int
	changed  chan struct{}
	admitted int
	layers   []byte
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{
		t: t, node: foldertest.New(t, t.TempDir()), data: foldertest.New(t, t.TempDir()), seal: link.Seal{Unplugged: true},
		objects: map[string]json.RawMessage{}, changed: make(chan struct{}),
	}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// service is the engine of a new service, on what the last one has stored.
func (c *cluster) service() *Engine {
	client, err := kube.New(&rest.Config{Host: c.url}, "team")
	must(c.t, err)
	e, err := newEngine(client, api.Cluster{Image: "base"}, string(c.data), "127.0.0.1")
	must(c.t, err)
	e.programs = c
	e.guest = func() (fs.File, error) { return fstest.MapFS{"guest": {Data: []byte("guest")}}.Open("guest") }
	c.t.Cleanup(func() { kill(e) })
	return e
}

func kill(e *Engine) {
	e.fence.probe.Close()
	e.mu.Lock()
	pods := slices.Collect(maps.Values(e.pods))
	e.mu.Unlock()
	for _, a := range pods {
		if a.pair != nil {
			a.end()
			<-a.pair.Ended()
		}
	}
}

// put stores an object under a key such as "pods/NAME", or with nil deletes it.
func (c *cluster) put(key string, object any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.objects[key], _ = json.Marshal(object); object == nil {
		delete(c.objects, key)
	}
	close(c.changed)
	c.version, c.changed = c.version+1, make(chan struct{})
}

func (c *cluster) pod(name string) (pod corev1.Pod) {
	c.mu.Lock()
	defer c.mu.Unlock()
	must(c.t, json.Unmarshal(c.objects["pods/"+name], &pod))
	return pod
}

func (c *cluster) has(want string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(c.objects)), func(key string) bool { return strings.HasPrefix(key, "network") })
	equal(c.t, "the namespace", strings.Join(keys, " "), want)
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, key, _ := strings.Cut(r.URL.Path, "/namespaces/team/")
	c.mu.Lock()
	objects, version, changed := maps.Clone(c.objects), fmt.Sprint(c.version), c.changed
	c.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var answer any
	switch query := r.URL.Query(); {
	case query.Has("watch"):
		if query.Get("resourceVersion") == version {
			select {
			case <-changed:
			case <-r.Context().Done():
			}
		}
	case r.Method == http.MethodPost:
		answer = c.create(key, r.Body, version, objects)
	case !strings.Contains(key, "/"):
		items, prefix := []json.RawMessage{}, key+"/"+strings.TrimPrefix(query.Get("fieldSelector"), "metadata.name=")
		for name, object := range objects {
			if strings.HasPrefix(name, prefix) {
				items = append(items, object)
			}
		}
		answer = map[string]any{"metadata": metav1.ListMeta{ResourceVersion: version}, "items": items}
	case objects[key] == nil:
		answer = http.StatusNotFound
	case r.Method == http.MethodDelete:
		c.put(key, nil)
	default:
		answer = objects[key]
	}
	if status, refused := answer.(int); refused {
		w.WriteHeader(status)
	} else {
		_ = json.NewEncoder(w).Encode(answer) // the client may have left
	}
}

func (c *cluster) create(kind string, body io.Reader, uid string, objects map[string]json.RawMessage) any {
	content, _ := io.ReadAll(body)
	var made struct {
		Metadata map[string]any `json:"metadata"`
		Spec     map[string]any `json:"spec"`
		Status   any            `json:"status,omitempty"`
	}
	if json.Unmarshal(content, &made) != nil || c.baseline && strings.Contains(string(content), "NET_ADMIN") {
		return http.StatusForbidden
	}
	key := fmt.Sprint(kind, "/", made.Metadata["name"])
	if objects[key] != nil {
		return http.StatusConflict
	}
	if made.Metadata["uid"] = uid; kind == "pods" && c.stuck == nil {
		made.Spec["nodeName"], made.Status = "node1", corev1.PodStatus{Phase: corev1.PodRunning}
	} else if kind == "pods" {
		made.Status = c.stuck
	}
	c.put(key, made)
	return made
}

// Run is an exec.
func (c *cluster) Run(ctx context.Context, command kube.Command, input io.Reader, output io.Writer) error {
	switch last := command.Argv[len(command.Argv)-1]; {
	case slices.Contains(command.Argv, placeGuest):
		defer context.AfterFunc(ctx, func() { input.(io.Closer).Close() })()
		return c.keep(bufio.NewReader(input), output)
	case last == link.SnapshotReceive:
		layers, err := io.ReadAll(input)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.layers = layers
		return err
	case last == link.SnapshotLayer:
		fmt.Fprint(output, "\n")
		_, err := bufio.NewReader(input).ReadString('\n')
		fmt.Fprint(output, "["+command.Pod+"]")
		return err
	case last == link.EndAllCommand:
		return nil
	}
	return errors.ErrUnsupported
}

func (c *cluster) keep(input *bufio.Reader, output io.Writer) error {
	fmt.Fprintln(output)
	if _, err := input.ReadString('\n'); err != nil { // the guest and the sealing
		return err
	}
	_ = json.NewEncoder(output).Encode(c.seal) // then the mirror fails
	return mirror.Serve(struct {
		io.Reader
		io.Writer
	}{input, output}, string(c.node), func() error {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.admitted++
		return nil
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
