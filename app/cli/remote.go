package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/remote/ssh"
	"paddock/backend/text/visible"
)

func (c *cli) completeRemote(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if c.Serving(cmd.Context()) {
		remotes, _ := c.Remotes(cmd.Context()) // nothing to offer
		for _, remote := range remotes {
			names = append(names, remote.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (c *cli) remoteCommands() []*cobra.Command {
	add := &cobra.Command{
		Use: "add NAME LINK|ssh://[USER@]HOST[:PORT]", Short: "Connect to a server, by SSH or with a link from `paddock pair`", Args: cobra.ExactArgs(2),
		Example: "  paddock remote add tower ssh://me@tower\n  paddock --remote tower run claude .",
	}
	yes := add.Flags().BoolP("yes", "y", false, "apply the fixes that the server needs without asking")
	add.RunE = func(cmd *cobra.Command, args []string) error {
		return c.addRemote(cmd.Context(), args[0], args[1], *yes)
	}
	remove := &cobra.Command{Use: "rm NAME", Short: "Forget a server; its sandboxes stay there", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeRemote,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.RemoveRemote(cmd.Context(), args[0]); err != nil {
				return err
			}
			return c.report(map[string]string{"name": args[0]}, "%s is removed. Its sandboxes stay on the server.", args[0])
		}}
	reconnect := &cobra.Command{Use: "reconnect NAME", Short: "Try a server now, with this shell's SSH agent", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeRemote,
		RunE: func(cmd *cobra.Command, args []string) error {
			remote, err := c.ReconnectRemote(cmd.Context(), args[0], thisLogin())
			if err != nil {
				return err
			}
			return c.reportRemote(remote)
		}}
	list := &cobra.Command{Use: "ls", Short: "List the servers", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return c.listRemotes(cmd.Context()) }}
	return []*cobra.Command{parent("remote", "Run sandboxes on other machines", add, list, reconnect, remove, c.giveCommand()), c.pairCommand(), c.devicesCommand(), c.tunnelCommand()}
}

func thisLogin() api.Reconnect { return api.Reconnect{SSHAuthSock: os.Getenv("SSH_AUTH_SOCK")} }

func (c *cli) addRemote(ctx context.Context, name, address string, yes bool) error {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	if _, err := c.Remotes(ctx); err != nil { // starts the service just once
		return err
	}
	told, watched := "", make(chan struct{})
	go func() {
		defer close(watched)
		_ = c.Watch(watching, func(state api.State) bool { // the call below reports any failure
			for _, remote := range state.Remotes {
				if remote.Name == name && remote.State == api.RemoteConnecting && remote.Reason != told {
					told = remote.Reason
					note("%s", told)
				}
			}
			return true
		})
	}()
	remote, err := c.AddRemote(ctx, api.AddRemote{Name: name, Address: address, Reconnect: thisLogin()})
	stop()
	if <-watched; err != nil {
		return err
	}
	c.turnTo(name)
	c.checkServer(ctx, remote, yes)
	return c.reportRemote(remote)
}

// checkServer runs a new remote's set-up checks, and offers their fixes. Whatever they find, the remote stays added.
func (c *cli) checkServer(ctx context.Context, remote api.Remote, yes bool) {
	var checks []api.Check
	var err error
	if remote.Allows.Host {
		checks, err = c.mend(ctx, mending{yes: yes})
	} else { // a paired device may apply no fix
		checks, err = c.Checks(ctx, "")
	}
	if c.printChecks(os.Stderr, checks); err != nil {
		note("Its set-up is not finished: %s", visible.Text(api.AimHints(err.Error(), c.Location())))
	}
	if err != nil || anyFailed(checks) || slices.ContainsFunc(checks, func(check api.Check) bool { return check.ID == "image" && check.Status != api.OK }) {
		note("Go on with `%s setup`.", c.paddock())
	}
}

// sshAddress is empty unless the command is aimed at a remote that was added by SSH.
func (c *cli) sshAddress(ctx context.Context) string {
	if !c.isRemote() {
		return ""
	}
	remotes, _ := c.Remotes(ctx) // then the person is told to log in by hand
	for _, remote := range remotes {
		if strings.EqualFold(remote.Name, c.Location()) && strings.HasPrefix(remote.Address, ssh.Scheme) {
			return remote.Address
		}
	}
	return ""
}

// runThere has a server apply its own remedy, with this terminal for sudo's question. The next check tells how it went.
func runThere(address string, remedy api.Remedy) error {
	cmd, err := ssh.Fix(address, remedy.ID)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return api.Errorf(api.CodeNotFound, "Paddock cannot run ssh: %v.", err).Then("Log in to the server, and run the command there.")
	}
	return nil
}

func (c *cli) reportRemote(remote api.Remote) error {
	noteRemote(remote)
	return c.report(remote, "%s is connected. Aim any command at it with --remote %[1]s.", remote.Name)
}

func noteRemote(remote api.Remote) {
	for _, text := range []string{remote.Reason, remote.Mismatch, remote.Notice} {
		if text != "" {
			note("%s: %s", remote.Name, visible.Text(text))
		}
	}
}

func (c *cli) listRemotes(ctx context.Context) error {
	remotes, err := c.Remotes(ctx)
	if err != nil {
		return err
	}
	err = printList(c, remotes, "No remotes yet. Add one with `paddock remote add NAME ssh://HOST`.", []string{"NAME", "STATE", "ADDRESS", "VERSION", "ALLOWS"},
		func(r api.Remote) []string {
			return []string{r.Name, string(r.State), r.Address, r.Version, describeAllowances(r.Allows)}
		})
	for _, remote := range remotes {
		if !c.json {
			noteRemote(remote)
		}
	}
	return err
}

func describeAllowances(allows api.Allowances) string {
	words := []string{"containers"}
	for i, allowed := range []bool{allows.Folders, allows.Host, allows.Loopback} {
		if allowed {
			words = append(words, []string{"folders", "host", "loopback"}[i])
		}
	}
	return strings.Join(words, ", ")
}

func (c *cli) giveCommand() *cobra.Command {
	var request api.GiveSecret
	cmd := &cobra.Command{Use: "give NAME KEY", Short: "Copy a key that is stored on this computer to a server", Args: cobra.ExactArgs(2), ValidArgsFunction: c.completeRemote,
		Example: "  paddock remote give tower anthropic",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.GiveSecret(cmd.Context(), args[0], args[1], request); err != nil {
				return err
			}
			return c.report(map[string]string{"remote": args[0], "id": args[1]},
				"%s has the key %s. Take it back with `paddock --remote %[1]s secret rm %[2]s`.", args[0], args[1])
		}}
	cmd.Flags().StringArrayVar(&request.Sandboxes, "sandbox", nil, "give it only to the sandbox `NAME` there; may be repeated")
	return cmd
}
