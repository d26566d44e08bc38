package rig

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"paddock/backend/agent"
)

// agentVersions are those that the tests run, so that a release elsewhere cannot fail them.
var agentVersions = map[string]string{"claude": "2.1.358", "codex": "0.177.3", "gemini": "0.72.0", "opencode": "1.19.5"}

// testedAgent returns an agent's definition, and its pinned version. Under `make newest-agents`, that is the newest.
func testedAgent(id string) (definition agent.Definition, version string, err error) {
	if definition, err = agent.Find(id); err != nil || os.Getenv("PADDOCK_TEST_AGENTS") != "newest" {
		return definition, agentVersions[id], err
	}
	version, err = output(exec.Command("npm", "view", definition.NPM+"@latest", "version"), nil)
	fmt.Fprint(os.Stderr, "The newest ", definition.Title, " is ", version)
	return definition, strings.TrimSpace(version), err
}

// install runs `paddock agent install`, and checks that it has installed that version.
func (c *Computer) install(id, version string, flags ...string) error {
	said, err := c.Output("paddock", append([]string{"agent", "install", id, "--version", version}, flags...)...)
	if err == nil && !strings.Contains(said, version) {
		err = fmt.Errorf("%s %s is not installed: %s", id, version, said)
	}
	return err
}

// InstalledAgent returns a folder of the Computer's with the agent's bin and lib, to share with a sandbox.
// Paddock's own steps install it from npm, the first time and whenever they change.
func (c *Computer) InstalledAgent(id string) (string, error) {
	definition, version, err := testedAgent(id)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%s-%.4x", id, version, sha256.Sum256(fmt.Append(nil, definition.Install)))
	kept, err := cached(name, func(path string) error { return c.installAgent(definition, version, path) })
	if err != nil {
		return "", err
	}
	return c.copyOf(kept, id)
}

func (c *Computer) installAgent(definition agent.Definition, version, path string) (err error) {
	sandbox := "install-" + definition.ID
	if _, err := c.Output("paddock", "create", sandbox); err != nil {
		return err
	}
	defer func() {
		_, removeErr := c.Output("paddock", "rm", sandbox)
		err = errors.Join(err, removeErr)
	}()
	if err := c.install(definition.ID, version, "--sandbox", sandbox); err != nil {
		return err
	}
	pack := c.Command(context.Background(), "paddock", "exec", sandbox, "--",
		"tar", "-C", "/usr/local", "-c", "lib/node_modules/"+definition.NPM, "bin/"+definition.Command[0])
	archive, err := pack.StdoutPipe()
	if err = errors.Join(err, os.Mkdir(path, 0o755), pack.Start()); err != nil {
		return err
	}
	_, err = output(exec.Command("tar", "-x", "--no-same-owner", "-C", path), archive)
	return errors.Join(err, pack.Wait())
}
