package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientauth "k8s.io/client-go/pkg/apis/clientauthentication/v1"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/home"
	"paddock/backend/internal/bounded"
)

const (
	pluginTimeout = time.Minute
	maxCredential = 1 << 20
)

// plugin is a kubeconfig's exec plug-in. client-go would run it with the service's PATH, wait for it without end, and lose what it says.
type plugin struct {
	*clientcmdapi.ExecConfig
	path string
	env  []string

	mu   sync.Mutex // guards last
	last clientauth.ExecCredentialStatus
}

// usePlugin has config log in with what its plug-in prints.
func usePlugin(ctx context.Context, config *rest.Config, env map[string]string) error {
	if config.BearerToken+config.BearerTokenFile+config.Username+config.CertFile != "" || len(config.CertData) > 0 {
		config.ExecProvider = nil // as for kubectl, those come first
		return nil
	}
	p, err := newPlugin(config, env)
	if err != nil {
		return err
	}
	if err := checkReach(ctx, config); err != nil {
		return err
	}
	first, err := p.credential(ctx)
	if err != nil {
		return err
	}
	config.ExecProvider, config.CertData, config.KeyData = nil, []byte(first.ClientCertificateData), []byte(first.ClientKeyData)
	if first.Token != "" {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return bearer{p, next} })
	}
	return nil
}

// checkReach fails if the cluster cannot be dialled. With no network a plug-in fails too, which must not pass for a refused login.
func checkReach(ctx context.Context, config *rest.Config) error {
	anonymous, err := kube.New(rest.AnonymousClientConfig(config), "")
	if err != nil {
		return unusable(err)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err = kube.Do(ctx, anonymous.REST.Get().AbsPath("/version").MaxRetries(0), nil, nil)
	if failure, ok := errors.AsType[*net.OpError](err); ok && (failure.Op == "dial" || failure.Op == "proxyconnect") || ctx.Err() != nil {
		return explain("tell its version", err)
	}
	return nil
}

func newPlugin(config *rest.Config, env map[string]string) (*plugin, error) {
	p := &plugin{ExecConfig: config.ExecProvider, env: os.Environ()}
	if p.InteractiveMode == clientcmdapi.AlwaysExecInteractiveMode {
		return nil, api.Errorf(api.CodeForbidden, "The login program %.200q needs a terminal, and Paddock's service has none.", p.Command).
			Then("Set its interactiveMode in the kubeconfig to IfAvailable, and log in with `kubectl get pods` first.")
	}
	if p.path = lookPath(p.Command, cmp.Or(env["PATH"], os.Getenv("PATH"))); p.path == "" {
		next := "Install it, and try again from a shell that finds it, or give its full path in the kubeconfig."
		if p.InstallHint != "" {
			next += " The kubeconfig says: " + kube.Quote(p.InstallHint)
		}
		return nil, api.Errorf(api.CodeNotFound, "The kubeconfig logs in with %.200q, which Paddock cannot find.", p.Command).Then("%s", next)
	}
	request := clientauth.ExecCredential{TypeMeta: metav1.TypeMeta{Kind: "ExecCredential", APIVersion: p.APIVersion}}
	if p.ProvideClusterInfo {
		request.Spec.Cluster = new(clientauth.Cluster)
		cluster, err := rest.ConfigToExecCluster(config)
		if err == nil {
			err = clientauth.Convert_clientauthentication_Cluster_To_v1_Cluster(cluster, request.Spec.Cluster, nil)
		}
		if err != nil {
			return nil, unusable(err)
		}
	}
	for name, value := range env {
		p.env = append(p.env, name+"="+value)
	}
	for _, variable := range p.Env {
		p.env = append(p.env, variable.Name+"="+variable.Value)
	}
	info, err := json.Marshal(request)
	p.env = append(p.env, "KUBERNETES_EXEC_INFO="+string(info))
	return p, err
}

// lookPath is empty for a program that is missing. It looks in no relative folder.
func lookPath(command, path string) string {
	places := []string{command}
	for _, folder := range filepath.SplitList(path) {
		places = append(places, filepath.Join(folder, command))
	}
	for _, place := range places {
		if found, err := exec.LookPath(place); err == nil && filepath.IsAbs(place) {
			return found
		}
	}
	return ""
}

// credential runs the plug-in, unless its last answer still holds.
func (p *plugin) credential(ctx context.Context) (clientauth.ExecCredentialStatus, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if expiry := p.last.ExpirationTimestamp; p.last.Token != "" && (expiry == nil || time.Now().Before(expiry.Time)) {
		return p.last, nil
	}
	running, cancel := context.WithTimeout(ctx, pluginTimeout)
	defer cancel()
	var printed bytes.Buffer
	var complaint bounded.Tail
	cmd := home.Apart(exec.CommandContext(running, p.path, p.Args...))
	cmd.Env, cmd.Stderr, cmd.WaitDelay = p.env, &complaint, time.Second
	cmd.Stdout = bounded.Writer(&printed, maxCredential, errors.New("it printed more than 1 MB"))
	var answer clientauth.ExecCredential
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return p.last, ctx.Err()
	case running.Err() != nil:
		err = errors.New("it did not end within a minute")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
	case json.Unmarshal(printed.Bytes(), &answer) != nil || answer.Status == nil || answer.Status.Token+answer.Status.ClientKeyData == "":
		err = errors.New("it printed no credential") // what it did print may be secret
	default:
		p.last = *answer.Status
		return p.last, nil
	}
	said := cmp.Or(strings.TrimSpace(complaint.String()), "nothing")
	return p.last, api.Errorf(api.CodeForbidden, "The login program %.200q failed (%v), and said: %s", p.Command, err, kube.Quote(said)).
		Then("Log in so that `kubectl get pods` asks nothing, and try again.")
}

// bearer gives each request the plug-in's token.
type bearer struct {
	plugin *plugin
	next   http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	credential, err := b.plugin.credential(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+credential.Token)
	return b.next.RoundTrip(request)
}
