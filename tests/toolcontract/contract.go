// Package toolcontract is the one test suite for the six tools. Every kind of
// sandbox must pass it unchanged.
//
// Inside the sandbox it needs bash, coreutils and procps.
package toolcontract

import (
	"context"
	"testing"
)

// Target is a sandbox under test, in which every command is allowed.
type Target struct {
	// Dir is a live share and the working directory. It has the same path
	// inside and outside, and the test process reads and writes it directly.
	Dir string
	// ReadOnlyDir is a read-only share, which the test process can write.
	ReadOnlyDir string
	// Call calls a tool by way of JSON, and stores its result in result.
	// Failures are *api.Error. It must allow calls at the same time.
	Call func(ctx context.Context, tool string, args, result any) error
}

// cases names the checks of one tool. Each gets a folder of its own.
type cases []struct {
	name  string
	check func(*fixture)
}

// Run checks target against the contract.
func Run(t *testing.T, target Target) {
	for _, group := range []struct {
		tool  string
		cases cases
	}{
		{"exec", execCases}, {"read", readCases}, {"write", writeCases},
		{"edit", editCases}, {"glob", globCases}, {"grep", grepCases},
	} {
		t.Run(group.tool, func(t *testing.T) {
			for _, c := range group.cases {
				t.Run(c.name, func(t *testing.T) { c.check(newFixture(t, target)) })
			}
		})
	}
}
