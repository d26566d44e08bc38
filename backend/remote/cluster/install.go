package cluster

import (
	"context"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/internal/bounded"
	"paddock/backend/remote/tunnel"
)

const undoTimeout = time.Minute

// Installed is what one Install has created.
type Installed struct {
	session *session
	kinds   []kube.Kind
}

// Install carries out the plan, and returns once the service's pod runs. Step tells the person of what takes a while.
func (r Remote) Install(ctx context.Context, change api.ChangeCluster, step func(string)) (Installed, error) {
	p, err := r.plan(ctx, change)
	if err == nil {
		err = p.Refusal()
	}
	if err != nil {
		return Installed{}, err
	}
	installed := Installed{session: p.session}
	for _, w := range p.writes {
		// A write that is given up halfway may still happen, and would then not be undone.
		if err := kube.Do(context.WithoutCancel(ctx), p.request(w), w.body, nil); err != nil {
			return installed, explain("take "+w.kind.Resource+"/"+name, err)
		}
		if w.verb == "POST" {
			installed.kinds = append(installed.kinds, w.kind)
		}
	}
	pod, err := p.awaitService(ctx, step)
	if err == nil && p.arch == "" {
		err = p.pin(ctx, pod, step)
	}
	return installed, err
}

// pin keeps the service on nodes like the one that it came to first, since its volume is about to hold a program for that.
func (p *plan) pin(ctx context.Context, pod string, step func(string)) error {
	asking, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var said bounded.Head
	if err := p.streams.Run(asking, kube.Command{Pod: pod, Container: container, Argv: []string{"uname", "-sm"}}, nil, &said); err != nil {
		return p.execFailure(err)
	}
	system, machine, _ := strings.Cut(said.String(), " ")
	arch, err := tunnel.Architecture(system, machine)
	if err != nil {
		return err
	}
	w := write{"PUT", deployments, newDeployment(p.Settings, arch)}
	if err := kube.Do(ctx, p.request(w), w.body, nil); err != nil {
		return explain("keep the service on "+arch+" nodes", err)
	}
	_, err = p.awaitService(ctx, step)
	return err
}

// Undo removes what was created for a remote that could not be added, and that no command could therefore clean. It returns the cause.
func (i Installed) Undo(ctx context.Context, cause error, step func(string)) error {
	if len(i.kinds) == 0 {
		return cause
	}
	step("That failed, so Paddock is removing what it has created.")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
	defer cancel()
	for _, kind := range slices.Backward(i.kinds) {
		if i.session.remove(ctx, kind, kube.Selector{Labels: kube.Managed, Fields: kube.Named(name).Fields}) != nil {
			failure := api.AsError(cause)
			return failure.Then("%s The objects named %s are left in the namespace, and adding it again uses them.", failure.Next, name)
		}
	}
	return cause
}
