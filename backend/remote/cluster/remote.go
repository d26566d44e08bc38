// Package cluster makes a namespace of a Kubernetes cluster a remote. It checks and creates what the service needs there,
// tunnels to it over an exec stream, and removes it all again. It logs in as kubectl does.
package cluster

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

// One call to the API may take this long.
const callTimeout = 30 * time.Second

// Remote is a namespace, and how to log in to its cluster.
type Remote struct {
	Address string
	// Env is what Environment returned.
	Env map[string]string
}

// parse reads k8s://CONTEXT/NAMESPACE. It is no URL: a context's name is taken to the letter, with its slashes, colons and @.
func parse(address string) (contextName, namespace string, err error) {
	rest, found := strings.CutPrefix(address, api.ClusterScheme)
	at := strings.LastIndexByte(rest, '/')
	if !found || at < 1 || strings.ContainsFunc(rest, unicode.IsControl) {
		return "", "", api.Errorf(api.CodeInvalid, "That is not the address of a cluster.").
			Then("Write k8s://CONTEXT/NAMESPACE, with a context that `kubectl config get-contexts` lists.")
	}
	if contextName, namespace = rest[:at], rest[at+1:]; validation.IsDNS1123Label(namespace) != nil {
		return "", "", api.Errorf(api.CodeInvalid, "%.80q cannot name a namespace.", namespace).
			Then("End the address with one, as in k8s://CONTEXT/agents.")
	}
	return contextName, namespace, nil
}

// session is one login.
type session struct {
	*kube.Client
	// streams has no limit on the time of a call.
	streams *kube.Client
	server  string
}

func (r Remote) open(ctx context.Context) (*session, error) {
	config, namespace, err := r.config()
	if err == nil && config.ExecProvider != nil {
		err = usePlugin(ctx, config, r.Env)
	}
	if err != nil {
		return nil, err
	}
	s := &session{server: config.Host}
	if s.streams, err = kube.New(config, namespace); err == nil {
		config.Timeout = callTimeout
		s.Client, err = kube.New(config, namespace)
	}
	if err != nil {
		return nil, unusable(err)
	}
	return s, nil
}

// explain is kube.Explain for a device, to which a cluster that does not answer is an unreachable remote.
func explain(doing string, err error) error {
	err = kube.Explain(doing, err)
	worded, ok := errors.AsType[*api.Error](err)
	switch {
	case !ok:
		return err
	case worded.Code == api.CodeNoEngine:
		return &api.Error{Code: api.CodeUnavailable, Message: worded.Message, Next: worded.Next}
	case worded.Code == api.CodeUnauthorized: // a window would take its own token for stale
		return &api.Error{Code: api.CodeForbidden, Message: worded.Message, Next: worded.Next}
	}
	return worded
}

// pause is false once ctx has ended.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
