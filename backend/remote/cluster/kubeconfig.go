package cluster

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one provider that kubectl still has built in
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

const (
	kubeconfigVariable = clientcmd.RecommendedConfigPathEnvVar
	maxVariable        = 32 << 10
	maxKubeconfig      = 16 << 20
)

// Environment checks a caller's variables, and fills in the kubeconfig, so that a later service finds the same one.
// A caller that gives none has the service's own.
func Environment(given map[string]string) (map[string]string, error) {
	env := map[string]string{}
	for name, value := range given {
		if !slices.Contains(api.KubeVariables, name) || len(value) > maxVariable || strings.ContainsRune(value, 0) {
			return nil, api.Errorf(api.CodeInvalid, "Paddock cannot keep the variable %.60q for a cluster.", name).
				Then("Give only %s, with up to 32 KB each.", strings.Join(api.KubeVariables, ", "))
		}
		env[name] = value
	}
	if len(given) == 0 {
		env[kubeconfigVariable] = os.Getenv(kubeconfigVariable)
	}
	env[kubeconfigVariable] = cmp.Or(env[kubeconfigVariable], clientcmd.RecommendedHomeFile)
	for _, file := range filepath.SplitList(env[kubeconfigVariable]) {
		if file != "" && !filepath.IsAbs(file) {
			return nil, api.Errorf(api.CodeInvalid, "The kubeconfig %.200q is not a full path.", file).Then("Give its full path.")
		}
	}
	return env, nil
}

// load merges the files of a KUBECONFIG. As for kubectl, a missing one is empty.
func load(kubeconfig string) (*clientcmdapi.Config, *clientcmd.ClientConfigLoadingRules, error) {
	rules := new(clientcmd.ClientConfigLoadingRules)
	for _, file := range filepath.SplitList(kubeconfig) {
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() { // a pipe could be read only once
			continue
		}
		if info.Size() > maxKubeconfig {
			return nil, nil, api.Errorf(api.CodeTooLarge, "The kubeconfig %s is larger than 16 MB.", file).Then("Name a smaller one in KUBECONFIG.")
		}
		rules.Precedence = append(rules.Precedence, file)
	}
	loaded, err := rules.Load()
	if err != nil {
		return nil, nil, unusable(err)
	}
	return loaded, rules, nil
}

func unusable(err error) error {
	return api.Errorf(api.CodeInvalid, "The kubeconfig cannot be used: %s", kube.Quote(err.Error())).
		Then("Correct it, so that `kubectl get pods` works.")
}

// Contexts lists those of a KUBECONFIG by their names. An empty one is the service's own.
func Contexts(kubeconfig string) ([]api.KubeContext, error) {
	env := map[string]string{}
	if kubeconfig != "" {
		env[kubeconfigVariable] = kubeconfig
	}
	env, err := Environment(env)
	if err != nil {
		return nil, err
	}
	loaded, _, err := load(env[kubeconfigVariable])
	if err != nil {
		return nil, err
	}
	contexts := []api.KubeContext{}
	for _, name := range slices.Sorted(maps.Keys(loaded.Contexts)) {
		contexts = append(contexts, api.KubeContext{
			Name: name, Namespace: cmp.Or(loaded.Contexts[name].Namespace, "default"), Current: name == loaded.CurrentContext,
		})
	}
	return contexts, nil
}

// Configured reports whether the kubeconfig has the remote's context.
func (r Remote) Configured() bool {
	_, _, err := r.config()
	return err == nil
}

// config is read anew for each login, since the user's tools renew what is in the kubeconfig.
func (r Remote) config() (config *rest.Config, namespace string, err error) {
	name, namespace, err := parse(r.Address)
	if err != nil {
		return nil, "", err
	}
	files := r.Env[kubeconfigVariable]
	loaded, rules, err := load(files)
	switch {
	case err != nil:
		return nil, "", err
	case loaded.Contexts[name] != nil:
	case loaded.Contexts[name+"/"+namespace] != nil:
		return nil, "", api.Errorf(api.CodeInvalid, "That address names a context, and no namespace.").Then("Write %s/NAMESPACE.", r.Address)
	case len(loaded.Contexts) == 0:
		return nil, "", api.Errorf(api.CodeNotFound, "There is no kubeconfig with a context at %s.", files).
			Then("Log in to the cluster as you do for kubectl, or name its file in KUBECONFIG.")
	default:
		return nil, "", api.Errorf(api.CodeNotFound, "The kubeconfig %s has no context %.200q.", files, name).
			Then("It has: %s", kube.Quote(strings.Join(slices.Sorted(maps.Keys(loaded.Contexts)), ", ")))
	}
	if config, err = clientcmd.NewNonInteractiveClientConfig(*loaded, name, &clientcmd.ConfigOverrides{}, rules).ClientConfig(); err != nil {
		return nil, "", unusable(err)
	}
	return config, namespace, nil
}
