package cluster

import (
	"context"
	"errors"
	"io"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/remote/tunnel"
)

// Dial returns a connection to the socket of the service in the namespace, until ctx ends. It creates nothing.
func (r Remote) Dial(ctx context.Context, options tunnel.Options) (*tunnel.Conn, error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	pod, err := s.awaitService(ctx, options.Step)
	if err != nil {
		return nil, err
	}
	argv := []string{"sh", "-c", tunnel.Script + " --" + tunnel.Supervised}
	stream := s.streams.Open(ctx, kube.Command{Pod: pod, Container: container, Argv: argv})
	conn, err := tunnel.Open(shell{stream, s}, "the cluster", options)
	if err != nil {
		return nil, err
	}
	if conn.Sent {
		if err := s.renewRole(ctx); err != nil {
			conn.Notice = explain("give this version of the service its rights", err).Error()
		}
	}
	return conn, nil
}

// renewRole grants what a new version needs beyond the old one.
func (s *session) renewRole(ctx context.Context) error {
	var rights role
	if found, _ := s.Get(ctx, roles, name, &rights); !found || !rights.grant() { // someone who only uses the service may not read it
		return nil
	}
	return kube.Do(ctx, s.request(write{verb: "PUT", kind: roles}), rights, nil)
}

// shell is tunnel.Script in the service's pod.
type shell struct {
	io.ReadWriteCloser
	session *session
}

func (s shell) Failure() error {
	defer s.Close()
	_, err := s.Read(make([]byte, 1)) // it has ended, was closed, or is still printing noise
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
		err = errors.New("it did not answer")
	}
	return s.session.execFailure(err)
}

// execFailure is a refusal only if the login or a right is at fault. A pod that has just gone is tried again.
func (s *session) execFailure(err error) error {
	_, worded := errors.AsType[*api.Error](err)
	if worded || apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) || errors.Is(err, context.Canceled) {
		return explain("run a command in the service's pod", err)
	}
	return api.Errorf(api.CodeUnavailable, "Paddock could not be started in the service's pod: %s", kube.Quote(err.Error())).
		Then("%s", s.seeWhy("logs deployment/"+name))
}
