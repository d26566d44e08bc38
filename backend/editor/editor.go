// Package editor opens a sandbox in an editor on this computer, over SSH.
package editor

import (
	"os"
	"os/exec"
	"time"

	"paddock/backend/api"
	"paddock/backend/editor/sshconfig"
	"paddock/backend/home"
)

// A launcher that has not failed by then is taken for the editor itself, which runs on.
const launchPatience = 2 * time.Second

// List says which editors are installed, and whether the user's SSH config is ready for them.
func List(files sshconfig.Files) api.Editors {
	config := sshconfig.UserConfig()
	list := api.Editors{
		Installed: []api.Editor{}, SSHConfig: config, Include: files.Include(), Included: files.IncludedIn(config), Risk: api.EditorRisk,
	}
	for _, d := range installed() {
		list.Installed = append(list.Installed, d.Editor)
	}
	return list
}

// Open starts an editor on a sandbox's working folder. The editor's ssh starts a sandbox that is stopped.
func Open(files sshconfig.Files, state api.State, sandbox api.Sandbox, id string, addInclude bool) (api.OpenedEditor, error) {
	d, err := choose(id)
	opened := api.OpenedEditor{Editor: d.Editor, Host: sshconfig.Host(sandbox.Name, sandbox.Location), Folder: sandbox.Workdir}
	if err != nil {
		return opened, err
	}
	if name, location, _ := sshconfig.Resolve(opened.Host, state); location != sandbox.Location {
		return opened, api.Errorf(api.CodeConflict, "The name %s leads to another sandbox, %s.", opened.Host, name).
			Then("Remove that one, or add the remote under another name.")
	}
	config := sshconfig.UserConfig()
	if !addInclude && !files.IncludedIn(config) {
		return opened, api.Errorf(api.CodeUnconfirmed, "Paddock needs to add the line `%s` at the top of %s. %s",
			files.Include(), config, api.EditorRisk)
	}
	if _, err := files.Write(); err != nil {
		return opened, err
	}
	if err := files.AddTo(config); err != nil {
		return opened, err
	}
	if err := launch(exec.Command(d.program(), d.args(opened.Host, escape(opened.Folder))...)); err != nil {
		return opened, api.Errorf(api.CodeUnavailable, "%s did not start: %v.", d.Title, err).
			Then("Start it yourself, and connect it to the SSH host %s.", opened.Host)
	}
	return opened, nil
}

func launch(cmd *exec.Cmd) error {
	cmd.Dir, _ = os.UserHomeDir() // outside any project
	if err := home.Apart(cmd).Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(launchPatience):
		return nil
	}
}
