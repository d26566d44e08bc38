//go:build unix

package cluster

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

func TestAnExecPluginIsFoundOnTheCallersPathAndRunOnce(t *testing.T) {
	const user = `"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "made-up-login", "interactiveMode": "IfAvailable"}`
	r := emptyNamespace(t, user, func(r *http.Request, _ string) (int, string) {
		if r.Header.Get("Authorization") != "Bearer of-staging" {
			return http.StatusUnauthorized, "Unauthorized"
		}
		return 0, ""
	})
	_, err := r.Plan(t.Context(), api.ChangeCluster{})
	says(t, err, `"made-up-login", which Paddock cannot find`)

	folder := t.TempDir()
	r.Env["PATH"] = folder
	must(t, os.WriteFile(filepath.Join(folder, "made-up-login"), []byte(`#!/bin/sh
		[ "$AWS_PROFILE" ] || { echo the session has expired >&2; exit 1; }
		echo >>"$0.runs"; echo "{\"status\": {\"token\": \"of-$AWS_PROFILE\"}}"`), 0o700))
	r.Env["AWS_PROFILE"] = ""
	_, err = r.Plan(t.Context(), api.ChangeCluster{})
	says(t, err, "the session has expired")

	r.Env["AWS_PROFILE"] = "staging"
	plan, err := r.Plan(t.Context(), api.ChangeCluster{})
	must(t, err)
	if runs, _ := os.ReadFile(filepath.Join(folder, "made-up-login.runs")); len(runs) != 1 || len(plan.Creates) != 5 {
		t.Errorf("it ran %d times, for %+v", len(runs), plan)
	}

	r.Env["AWS_PROFILE"] = "other"
	_, err = r.Plan(t.Context(), api.ChangeCluster{})
	says(t, err, "Log in to the cluster again")
}
