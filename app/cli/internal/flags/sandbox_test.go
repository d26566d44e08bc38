package flags

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func parse(t *testing.T, line string) (api.CreateSandbox, error) {
	t.Helper()
	for _, name := range []string{"CONTAINER_HOST", "DOCKER_HOST", "DOCKER_CONTEXT"} {
		t.Setenv(name, "")
	}
	c, _ := sessiontest.New(t, "")
	cmd := &cobra.Command{}
	request := Sandbox(c, cmd)
	err := cmd.ParseFlags(strings.Fields(line))
	if err == nil {
		err = cmd.PreRunE(cmd, nil)
	}
	if len(request.Env) == 0 {
		request.Env = nil
	}
	return *request, err
}

func TestFlagsBecomeARequest(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"one": "A=1\nB=1\nC=1\n", "two": "B=2\nC=2\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]api.CreateSandbox{
		"": {},
		"--cpus 1.5 --memory 4g --pids 512 --disk 20g": {CPUs: 1.5, Memory: 4 << 30, Pids: 512, Disk: 20 << 30},
		"--engine docker --image debian --net none":    {Endpoint: "docker", Image: "debian", Net: api.NetNone},
		"--hide a,b --hide c --show .env":              {Hide: []string{"a,b", "c"}, Show: []string{".env"}},
		"--approval allowlist --allow ls --deny rm":    {Approval: api.Allowlist, Allow: []string{"ls"}, Deny: []string{"rm"}},
		"--isolation host --ssh-agent --unprotected":   {Isolation: api.Host, SSHAgent: true, Unprotected: true},
		"--ephemeral --idle 30m":                       {ChangeLifetime: api.ChangeLifetime{Ephemeral: new(true), Idle: "30m"}},
		"--ephemeral=false":                            {ChangeLifetime: api.ChangeLifetime{Ephemeral: new(false)}},
		"--env C=a=b --env-file one --env-file two":    {Env: map[string]string{"A": "1", "B": "2", "C": "a=b"}},
	} {
		if got, err := parse(t, line); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
}

func TestABadValueSaysWhatToWrite(t *testing.T) {
	for line, want := range map[string]string{
		"--cpus 0":     "a cap must be above 0",
		"--pids 1.5":   "write a whole number, such as 512",
		"--net all":    "choose one of none, ask, open",
		"--engine lxc": "choose one of podman, docker",
		"--env NAME":   "write it as NAME=VALUE",
	} {
		if _, err := parse(t, line); !strings.Contains(sessiontest.Message(err), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestANamedImageWinsOverTheNewest(t *testing.T) {
	for line, want := range map[string]*string{
		"--image=": nil, "--newest-image=false": nil, "--newest-image": new(""),
		"--image debian --newest-image": new("debian"), "--newest-image --image debian": new("debian"),
	} {
		var got *string
		cmd := &cobra.Command{}
		Image(cmd, &got)
		if err := cmd.ParseFlags(strings.Fields(line)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", line, got, err)
		}
	}
}
