package cluster

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/text/quantity"
)

// plan is what is to be done in a namespace, and what stands in the way.
type plan struct {
	*session
	api.ClusterPlan
	writes []write
	arch   string // is empty until a pod has shown it
	// failure is the first call that got no answer, or whose login was refused. The plan is then of no use.
	failure error
}

// write creates or changes one of the service's objects.
type write struct {
	verb string
	kind kube.Kind
	body any
}

func inJSON(request *rest.Request) *rest.Request {
	return request.SetHeader("Content-Type", runtime.ContentTypeJSON)
}

func (s *session) request(w write) *rest.Request {
	switch w.verb {
	case "POST":
		return inJSON(s.Request(w.verb, w.kind))
	case "PATCH":
		return s.Request(w.verb, w.kind, name).SetHeader("Content-Type", string(types.MergePatchType))
	}
	return inJSON(s.Request(w.verb, w.kind, name))
}

// Plan tells what Install would do, and all that is missing for it. It changes nothing.
func (r Remote) Plan(ctx context.Context, change api.ChangeCluster) (api.ClusterPlan, error) {
	p, err := r.plan(ctx, change)
	if err != nil {
		return api.ClusterPlan{}, err
	}
	return p.ClusterPlan, nil
}

func (r Remote) plan(ctx context.Context, change api.ChangeCluster) (*plan, error) {
	if err := checkChange(change); err != nil {
		return nil, err
	}
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	p := &plan{session: s, ClusterPlan: api.ClusterPlan{
		Server: s.server, Creates: []string{}, Changes: []string{}, Notes: []string{}, Problems: []api.Error{},
	}}
	if apierrors.IsNotFound(p.read(ctx, "/api/v1/namespaces/"+s.Namespace, nil)) {
		p.object(api.Errorf(api.CodeNotFound, "The cluster has no namespace %s.", s.Namespace).
			Then("Make it with `kubectl create namespace %s`, or name another.", s.Namespace))
		return p, nil
	}
	if p.failure != nil {
		return nil, p.failure
	}
	p.survey(ctx, change)
	needed := toConnect()
	if len(p.writes) > 0 {
		needed = toInstall()
	}
	refusal, err := s.lacking(ctx, needed)
	if err != nil {
		return nil, err
	}
	if refusal != nil {
		p.object(refusal)
	}
	if len(p.writes) > 0 {
		p.check(ctx)
	}
	return p, p.failure
}

func (p *plan) object(problem *api.Error) { p.Problems = append(p.Problems, *problem) }

// heard passes on the outcome of a call, and keeps it if it was no answer to the question.
func (p *plan) heard(err error) error {
	answered := apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err)
	if err != nil && !answered && p.failure == nil {
		p.failure = explain("describe the namespace", err)
	}
	return err
}

// read gets what the user may have no right to see.
func (p *plan) read(ctx context.Context, path string, answer any) error {
	if p.failure != nil {
		return p.failure
	}
	return p.heard(kube.Do(ctx, p.REST.Get().AbsPath(path), nil, answer))
}

func (p *plan) path(kind kube.Kind) string {
	return kind.Prefix() + "/namespaces/" + p.Namespace + "/" + kind.Resource
}

// missing reads one of the service's objects. One that the user may not see is taken to be there if the service is.
func (p *plan) missing(ctx context.Context, kind kube.Kind, answer any, found *metav1.ObjectMeta) bool {
	switch err := p.read(ctx, p.path(kind)+"/"+name, answer); {
	case err != nil:
		return apierrors.IsNotFound(err) || !p.Joins
	case found.Labels[kube.LabelManager] != kube.Manager:
		p.object(api.Errorf(api.CodeConflict, "The namespace has %s/%s, which Paddock did not make.", kind.Resource, name).
			Then("Delete that, or name another namespace."))
	case found.DeletionTimestamp != nil:
		p.object(api.Errorf(api.CodeConflict, "The cluster is still deleting %s/%s.", kind.Resource, name).Then("Try again once it is gone."))
	}
	return false
}

func (p *plan) create(kind kube.Kind, body any, format string, args ...any) {
	p.writes, p.Creates = append(p.writes, write{"POST", kind, body}), append(p.Creates, fmt.Sprintf(format, args...))
}

func (p *plan) change(w write, lines ...string) {
	p.writes, p.Changes = append(p.writes, w), append(p.Changes, lines...)
}

// survey compares what is there with what is wanted.
func (p *plan) survey(ctx context.Context, change api.ChangeCluster) {
	var there deployment
	p.Joins = !p.missing(ctx, deployments, &there, &there.Metadata)
	p.Settings = apply(there.settings(), change)
	p.arch = cmp.Or(p.Settings.NodeSelector[corev1.LabelArchStable], there.arch())
	if there.arch() != "" && p.arch != there.arch() {
		p.object(api.Errorf(api.CodeConflict, "The service's volume holds programs for %s, and the node selector asks for %s.",
			there.arch(), p.arch).Then("Leave that label out, or name another namespace."))
	}
	var account, binding object
	if p.missing(ctx, accounts, &account, &account.Metadata) {
		p.create(accounts, object{meta()}, "ServiceAccount %s, which the service runs as", name)
	}
	var rights role
	if p.missing(ctx, roles, &rights, &rights.Metadata) {
		rights.Metadata = meta()
		rights.grant()
		p.create(roles, rights, "Role %s, to run sandboxes in this namespace alone", name)
	} else if rights.Metadata.Name != "" && rights.grant() {
		p.change(write{"PUT", roles, rights}, "The Role "+name+", which lacks rights that this version needs")
	}
	if p.missing(ctx, bindings, &binding, &binding.Metadata) {
		p.create(bindings, newBinding(p.Namespace), "RoleBinding %s, which gives the account that role", name)
	}
	p.surveyVolume(ctx, change.Disk)
	lines := differences(there.settings(), p.Settings)
	if there.Spec.Replicas != 1 {
		lines = append(lines, fmt.Sprintf("The service's pods, from %d to 1", there.Spec.Replicas))
	}
	if p.Joins && len(lines) == 0 {
		return
	}
	p.checkNodes(ctx)
	if wanted := newDeployment(p.Settings, p.arch); p.Joins {
		wanted.Metadata = there.Metadata
		wanted.Metadata.ResourceVersion = "" // each change of its status would be a conflict
		p.change(write{"PUT", deployments, wanted}, lines...)
		p.Notes = append(p.Notes, "The service there restarts, and its sandboxes keep running.")
	} else {
		p.create(deployments, wanted, "Deployment %s, one pod of %s with up to 2 cores and 2 GB", name, p.Settings.Image)
		p.Notes = append(p.Notes, "Each sandbox adds a pod and a volume, and a NetworkPolicy closes their network.")
	}
}

func (p *plan) surveyVolume(ctx context.Context, wanted int64) {
	var claim corev1.PersistentVolumeClaim
	if p.missing(ctx, kube.Claims, &claim, &claim.ObjectMeta) {
		p.Disk = cmp.Or(wanted, defaultDisk)
		p.create(kube.Claims, kube.Claim(meta(), p.Settings, p.Disk),
			"PersistentVolumeClaim %s, %s for copies of folders, checkpoints and installed agents", name, quantity.Size(p.Disk))
		return
	}
	switch p.Disk = claim.Spec.Resources.Requests.Storage().Value(); {
	case wanted > p.Disk:
		grown := map[string]any{"spec": map[string]any{"resources": kube.Claim(meta(), p.Settings, wanted).Spec.Resources}}
		p.change(write{"PATCH", kube.Claims, grown}, "The service's volume, from "+quantity.Size(p.Disk)+" to "+quantity.Size(wanted))
		p.Disk = wanted
	case wanted != 0 && wanted < p.Disk:
		p.object(api.Errorf(api.CodeInvalid, "The service's volume has %s, and cannot shrink.", quantity.Size(p.Disk)).
			Then("Leave its size out."))
	}
}
