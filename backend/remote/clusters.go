package remote

import (
	"context"
	"maps"
	"strings"

	"paddock/backend/api"
	"paddock/backend/remote/cluster"
)

func (r record) cluster() cluster.Remote { return cluster.Remote{Address: r.Address, Env: r.KubeEnv} }

// PlanCluster tells what Add would do in a cluster, and what is missing for that. It changes nothing.
func (r *Registry) PlanCluster(ctx context.Context, request api.AddRemote) (api.ClusterPlan, error) {
	planned, _, err := plan(request)
	if err != nil {
		return api.ClusterPlan{}, err
	}
	if p := r.sameCluster(planned); p != nil {
		planned.KubeEnv, err = p.loginWith(request.KubeEnv)
	} else if other, unknown := r.Find(planned.Name); unknown == nil {
		err = other.holdsName()
	}
	if err != nil {
		return api.ClusterPlan{}, err
	}
	return planned.cluster().Plan(ctx, request.Cluster)
}

// sameCluster finds the cluster that has been added with that name and address.
func (r *Registry) sameCluster(planned record) *Peer {
	for _, p := range r.all() {
		if s := p.read(); planned.isCluster() && s.added && strings.EqualFold(p.Name, planned.Name) && s.record.Address == planned.Address {
			return p
		}
	}
	return nil
}

// changeCluster applies settings to a cluster that has been added, and makes again whatever is missing there.
func (r *Registry) changeCluster(ctx context.Context, p *Peer, request api.AddRemote) (api.Remote, error) {
	err := r.renewLogin(p, request.KubeEnv)
	if err == nil { // the remote's own attempts tell of the steps
		_, err = p.read().record.cluster().Install(ctx, request.Cluster, func(string) { nudge(p.hurry) })
	}
	if err == nil {
		_ = p.Refresh(ctx) // finds out whether the connection was to the old pod
		err = p.connectNow(ctx)
	}
	return p.Describe(), err
}

// loginWith lays a caller's variables over the stored ones. A shell whose kubeconfig is for other clusters does not replace that.
func (p *Peer) loginWith(given map[string]string) (map[string]string, error) {
	stored, env := p.read().record, map[string]string{}
	maps.Copy(env, stored.KubeEnv)
	maps.Copy(env, given)
	env, err := cluster.Environment(env)
	if err == nil && !(cluster.Remote{Address: stored.Address, Env: env}).Configured() {
		return stored.KubeEnv, nil
	}
	return env, err
}

func (r *Registry) renewLogin(p *Peer, given map[string]string) error {
	env, err := p.loginWith(given)
	if err != nil {
		return err
	}
	return r.edit(p, func(stored *record) { stored.KubeEnv = env })
}

// Clean deletes all that Paddock has made in a cluster's namespace. It calls first once it knows that it may, and stops if that fails.
func (p *Peer) Clean(ctx context.Context, first func() error) error {
	stored := p.read().record
	if !stored.isCluster() {
		return api.Errorf(api.CodeInvalid, "%s is no cluster, and only a cluster can be cleaned.", p.Name).
			Then("Remove its sandboxes with `paddock --remote %s clean --all`, and then the remote.", p.Name)
	}
	return stored.cluster().Clean(ctx, first)
}
