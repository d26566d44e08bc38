package run

import (
	"reflect"
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func TestNamesComeFromFolders(t *testing.T) {
	taken := []api.Sandbox{{Name: "Shop"}, {Name: "shop-2"}}
	for folder, want := range map[string]string{"/a/My App": "my-app", "/a/shop": "shop-3", "/a/.dots": "dots", "/a/项目": "sandbox"} {
		if got := freeName(folder, taken); got != want {
			t.Errorf("%s: got %s, want %s", folder, got, want)
		}
	}
}

func TestASandboxIsReusedOnlyAsItIsAskedFor(t *testing.T) {
	live := []api.Folder{{Path: "/shop", Mode: api.Live}}
	sandbox := api.Sandbox{Name: "shop", Engine: "podman", Image: "debian", Folders: live, Limits: api.Limits{CPUs: api.Limit{Value: 2}}}
	for name, test := range map[string]struct {
		request api.CreateSandbox
		engine  api.Engine
		refusal string
	}{
		"no flags":       {},
		"the same":       {api.CreateSandbox{Folders: live, CPUs: 2, Image: "debian"}, "podman", ""},
		"a copy":         {api.CreateSandbox{Folders: []api.Folder{{Path: "/shop", Mode: api.Copy}}}, "", `paddock share shop "/shop:copy"`},
		"another cap":    {api.CreateSandbox{CPUs: 4}, "", "other caps or another image"},
		"another image":  {api.CreateSandbox{Image: "alpine"}, "", "other caps or another image"},
		"another engine": {api.CreateSandbox{}, "docker", "is on Podman, and cannot move to Docker"},
		"ephemeral":      {api.CreateSandbox{ChangeLifetime: api.ChangeLifetime{Ephemeral: new(true)}}, "", "is not ephemeral"},
	} {
		c, _ := sessiontest.New(t, "")
		c.Engine = test.engine
		err := checkReusable(c, sandbox, test.request)
		if (err == nil) != (test.refusal == "") || !strings.Contains(sessiontest.Message(err), test.refusal) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFlagThatIsLeftOutChangesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		sandbox api.Sandbox
		request api.CreateSandbox
		change  api.ChangeSandbox
		shares  api.ChangeShares
	}{
		"no flags":               {sandbox: api.Sandbox{SSHAgent: true, ShareDeps: true, Unprotected: true}},
		"containers that it has": {sandbox: api.Sandbox{Containers: &api.InnerEngine{}}, request: api.CreateSandbox{Containers: true}},
		"new ones": {
			request: api.CreateSandbox{Net: api.NetOpen, Setup: "make", Containers: true, SSHAgent: true, ShareDeps: true, Hide: []string{"*.db"}},
			change:  api.ChangeSandbox{Net: api.NetOpen, Setup: new("make"), Containers: new(true), SSHAgent: new(true)},
			shares:  api.ChangeShares{ShareDeps: new(true), Hide: []string{"*.db"}},
		},
	} {
		change, shares := changesFor(test.sandbox, test.request)
		if !reflect.DeepEqual(change, test.change) || !reflect.DeepEqual(shares, test.shares) {
			t.Errorf("%s: got %+v and %+v", name, change, shares)
		}
	}
}
