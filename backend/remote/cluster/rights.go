package cluster

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

// toConnect are the rights of someone who only uses a service that is there.
func toConnect() []kube.Rule {
	return []kube.Rule{
		{Kind: kube.Pods, Verbs: []string{"list", "watch"}},
		{Kind: kube.Kind{Resource: "pods/exec"}, Verbs: []string{"get", "create"}},
		{Kind: deployments, Verbs: []string{"get"}},
	}
}

// made are the kinds that Paddock makes, in the order in which they are removed: a policy must outlast the pods that it confines.
func made() []kube.Kind {
	kinds := []kube.Kind{deployments, kube.Pods}
	for _, rule := range kube.Rules {
		if slices.Contains(rule.Verbs, "create") && !strings.Contains(rule.Resource, "/") && !slices.Contains(kinds, rule.Kind) {
			kinds = append(kinds, rule.Kind)
		}
	}
	return append(kinds, bindings, roles, accounts)
}

func toClean() (rules []kube.Rule) {
	for _, kind := range made() {
		rules = append(rules, kube.Rule{Kind: kind, Verbs: []string{"list", "delete"}})
	}
	return rules
}

// toInstall has the service's own rights too, since nobody can grant what they do not hold.
func toInstall() []kube.Rule {
	var merged []kube.Rule
	for _, rule := range slices.Concat(kube.Rules, toConnect(), []kube.Rule{
		{Kind: deployments, Verbs: []string{"create", "update"}},
		{Kind: accounts, Verbs: []string{"get", "create"}},
		{Kind: roles, Verbs: []string{"get", "create", "update"}},
		{Kind: bindings, Verbs: []string{"get", "create"}},
		{Kind: kube.Claims, Verbs: []string{"get", "create", "patch"}},
	}, toClean()) {
		at := slices.IndexFunc(merged, func(other kube.Rule) bool { return other.Kind == rule.Kind })
		if at < 0 {
			at, merged = len(merged), append(merged, kube.Rule{Kind: rule.Kind})
		}
		merged[at].Verbs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(merged[at].Verbs, rule.Verbs))))
	}
	return merged
}

// lacking names the rights that the user does not have. The refusal is nil if there is none.
func (s *session) lacking(ctx context.Context, rules []kube.Rule) (refusal *api.Error, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	denied := make([][]string, len(rules))
	for i, rule := range rules {
		denied[i] = slices.Clone(rule.Verbs)
		for j, verb := range rule.Verbs {
			group.Go(func() error {
				allowed, err := s.may(ctx, verb, rule.Kind)
				if allowed {
					denied[i][j] = ""
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, explain("check your rights", err)
	}
	var missing []string
	for i, rule := range rules {
		if verbs := slices.DeleteFunc(denied[i], func(verb string) bool { return verb == "" }); len(verbs) > 0 {
			missing = append(missing, and(verbs)+" "+rule.Resource)
		}
	}
	if missing == nil {
		return nil, nil
	}
	return api.Errorf(api.CodeForbidden, "In the namespace %s you may not %s.", s.Namespace, strings.Join(missing, "; ")).
		Then("Check the namespace's name, or ask the cluster's administrator for the Role in the manual's page on clusters."), nil
}

func (s *session) may(ctx context.Context, verb string, kind kube.Kind) (bool, error) {
	resource, subresource, _ := strings.Cut(kind.Resource, "/")
	review := map[string]any{"spec": map[string]any{"resourceAttributes": map[string]string{
		"namespace": s.Namespace, "verb": verb, "group": kind.Group, "resource": resource, "subresource": subresource,
	}}}
	var answer struct{ Status struct{ Allowed bool } }
	err := kube.Do(ctx, inJSON(s.REST.Post().AbsPath("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews")), review, &answer)
	return answer.Status.Allowed, err
}
