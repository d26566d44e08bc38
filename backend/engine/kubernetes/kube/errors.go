package kube

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"paddock/backend/api"
)

// Explain words a failure to do something, as in "make the pod". A cluster that does not answer has the code api.CodeNoEngine.
func Explain(doing string, err error) error {
	if _, worded := errors.AsType[*api.Error](err); err == nil || worded || errors.Is(err, context.Canceled) {
		return err
	}
	refused := func(code api.Code, next string) error {
		return api.Errorf(code, "The cluster refused to %s: %s", doing, Quote(err.Error())).Then("%s", next)
	}
	switch {
	case apierrors.IsUnauthorized(err):
		return refused(api.CodeUnauthorized, "Log in to the cluster again, as you do for kubectl.")
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "quota"):
		return refused(api.CodeConflict, "Lower the caps, remove a sandbox, or ask the cluster's administrator for a larger quota.")
	case apierrors.IsForbidden(err):
		return refused(api.CodeForbidden, "Ask the cluster's administrator to allow that in this namespace.")
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsNotFound(err):
		return refused(api.CodeInvalid, "Check the remote's namespace and settings.")
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return refused(api.CodeConflict, "Try again.")
	}
	return api.Errorf(api.CodeNoEngine, "The cluster did not answer when asked to %s: %s", doing, Quote(err.Error())).
		Then("Check that `kubectl get pods` works.")
}
