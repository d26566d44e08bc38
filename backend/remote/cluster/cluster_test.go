package cluster

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(err), word) {
			t.Errorf("%q is missing from: %v", word, err)
		}
	}
}

// emptyNamespace is a cluster that takes only dry runs. Its admission gives the status and the message of a refusal, or 0.
func emptyNamespace(t *testing.T, user string, admit func(r *http.Request, body string) (int, string)) Remote {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, message := admit(r, string(body))
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.HasSuffix(r.URL.Path, "selfsubjectaccessreviews"):
			fmt.Fprintf(w, `{"status": {"allowed": %t}}`, status == 0)
		case status != 0:
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "message": %q}`, status, message)
		case r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/team"):
			fmt.Fprint(w, "{}")
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusNotFound)
		case r.URL.Query().Has("dryRun"):
			_, _ = w.Write(body) // the client tells
		default:
			t.Errorf("%s %s changes the namespace", r.Method, r.URL)
		}
	}))
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(file, fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config",
		"clusters": [{"name": "one", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}], "users": [{"name": "me", "user": {%s}}],
		"contexts": [{"name": "arn:aws:eks:cluster/main", "context": {"cluster": "one", "user": "me"}}]}`, server.URL, user), 0o600))
	return Remote{Address: "k8s://arn:aws:eks:cluster/main/team", Env: map[string]string{kubeconfigVariable: file}}
}

func TestAllThatIsMissingIsNamedAndNothingIsMade(t *testing.T) {
	r := emptyNamespace(t, `"token": "made-up"`, func(r *http.Request, body string) (int, string) {
		switch {
		case strings.Contains(body, `"subresource":"exec"`):
			return http.StatusForbidden, ""
		case strings.HasSuffix(r.URL.Path, "/pods") && strings.Contains(body, kube.PartService):
			return http.StatusForbidden, `pods "paddock-trial" is forbidden: exceeded quota: small, requested: limits.cpu=2`
		case strings.HasSuffix(r.URL.Path, "/pods"):
			return http.StatusForbidden, `pod rejected: RuntimeClass "gvisor" not found`
		}
		return 0, ""
	})
	_, err := r.Install(t.Context(), api.ChangeCluster{RuntimeClass: new("gvisor"), PullSecret: new("login")}, func(string) {})
	says(t, err, "has changed nothing", "may not create and get pods/exec", "no default storage class",
		"quota has no room to run the service's pod: exceeded quota: small", "no runtime class gvisor", "no secret login")
}

func TestABadAddressOrSettingNamesItsCause(t *testing.T) {
	r := emptyNamespace(t, "", func(*http.Request, string) (int, string) { return 0, "" })
	for address, words := range map[string]string{
		"k8s://main": "k8s://CONTEXT/NAMESPACE", "k8s://main/My Team": "cannot name a namespace", "k8s://other/team": "It has: arn:aws",
		"k8s://arn:aws:eks:cluster/main": "names a context, and no namespace", "k8s://arn:aws:eks:cluster/main/typo": "no namespace typo",
	} {
		_, err := Remote{address, r.Env}.Install(t.Context(), api.ChangeCluster{}, func(string) {})
		says(t, err, words)
	}
	for words, change := range map[string]api.ChangeCluster{
		"cannot name a storage class": {StorageClass: new("../x")}, "not a node's label": {NodeSelector: map[string]string{"a b": ""}},
		"not an image's name": {Image: new("-rm")}, "from 1 GB": {Disk: 5},
	} {
		_, err := r.Plan(t.Context(), change)
		says(t, err, words)
	}
}

func TestTheGuideAsksForJustTheRightsThatAreNeeded(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/guides/cluster.md")
	must(t, err)
	_, manifest, _ := strings.Cut(string(guide), "```yaml")
	manifest, _, _ = strings.Cut(manifest, "```")
	inJSON, err := yaml.YAMLToJSON([]byte(manifest))
	must(t, err)
	var shown role
	must(t, json.Unmarshal(inJSON, &shown))
	var got, want []string
	for _, rule := range shown.Rules {
		for _, resource := range rule.Resources {
			got = append(got, fmt.Sprint(rule.APIGroups[0], "/", resource, slices.Sorted(slices.Values(rule.Verbs))))
		}
	}
	for _, rule := range toInstall() {
		want = append(want, fmt.Sprint(rule.Group, "/", rule.Resource, rule.Verbs))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the guide has\n%q, and Paddock needs\n%q", got, want)
	}
}
