package remotes

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/setup"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func remoteCommand(c *session.Session) *cobra.Command {
	add := &cobra.Command{
		Use:   "add NAME PAIRING-URL|ssh://[USER@]HOST[:PORT]|k8s://CONTEXT/NAMESPACE",
		Short: "Connect to a server, by SSH or with a pairing URL from `paddock pair`, or to a Kubernetes cluster",
		Args:  cobra.ExactArgs(2),
		Example: "  paddock remote add tower ssh://me@tower\n  paddock remote add work k8s://staging/agents --runtime-class gvisor\n" +
			"  paddock --remote tower run claude .",
	}
	yes := add.Flags().BoolP("yes", "y", false, "apply the fixes that a server needs, or create what a cluster needs, without asking")
	settings := clusterFlags(add)
	add.RunE = func(cmd *cobra.Command, args []string) error {
		request := api.AddRemote{Name: args[0], Address: strings.TrimSpace(args[1]), Cluster: *settings, Reconnect: thisLogin()}
		if strings.HasPrefix(request.Address, api.ClusterScheme) {
			return addCluster(cmd.Context(), c, request, *yes)
		}
		remote, err := addRemote(cmd.Context(), c, request)
		if err != nil {
			return err
		}
		checkServer(cmd.Context(), c, remote, *yes)
		return reportRemote(c.Out, remote)
	}
	reconnect := &cobra.Command{Use: "reconnect NAME", Short: "Try a server now, with this shell's SSH agent or kubeconfig",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteRemote,
		RunE: func(cmd *cobra.Command, args []string) error {
			remote, err := c.ReconnectRemote(cmd.Context(), args[0], thisLogin())
			if err != nil {
				return err
			}
			return reportRemote(c.Out, remote)
		}}
	list := &cobra.Command{Use: "ls", Short: "List the servers", Args: cobra.NoArgs}
	list.RunE = func(cmd *cobra.Command, _ []string) error { return listRemotes(cmd.Context(), c) }
	return flags.Parent("remote", "Run sandboxes on other machines", add, list, reconnect, removeCommand(c), giveCommand(c))
}

func removeCommand(c *session.Session) *cobra.Command {
	var how api.RemoveRemote
	cmd := &cobra.Command{Use: "rm NAME", Short: "Forget a server or a cluster; its sandboxes stay there, unless --clean is given",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteRemote}
	cmd.Flags().BoolVar(&how.Clean, "clean", false, "of a cluster: delete its sandboxes, and all else that Paddock has made in the namespace")
	cmd.Flags().BoolVarP(&how.Force, "force", "f", false, "clean also if work there is not applied, which is then lost, or cannot be checked")
	yes := flags.Yes(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case how.Clean:
			return cleanCluster(cmd.Context(), c, args[0], how, *yes)
		case how.Force:
			return exit.Usagef("--force goes with --clean")
		}
		if err := c.RemoveRemote(cmd.Context(), args[0], how); err != nil {
			return err
		}
		return c.Out.Result(map[string]string{"name": args[0]}, "%s is removed. Its sandboxes stay on the server.", args[0])
	}
	return cmd
}

func thisLogin() api.Reconnect {
	return api.Reconnect{SSHAuthSock: os.Getenv("SSH_AUTH_SOCK"), KubeEnv: kubeEnv()}
}

// addRemote shows the steps meanwhile, and turns the session to the new remote.
func addRemote(ctx context.Context, c *session.Session, request api.AddRemote) (api.Remote, error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	if _, err := c.Remotes(ctx); err != nil { // starts the service just once
		return api.Remote{}, err
	}
	told, watched := "", make(chan struct{})
	go func() {
		defer close(watched)
		_ = c.Watch(watching, func(state api.State) bool { // the call below reports any failure
			for _, remote := range state.Remotes {
				if remote.Name == request.Name && remote.State == api.RemoteConnecting && remote.Reason != told && remote.Reason != "" {
					told = remote.Reason
					c.Out.Note("%s", told)
				}
			}
			return true
		})
	}()
	remote, err := c.AddRemote(ctx, request)
	stop()
	if <-watched; err == nil {
		c.TurnTo(request.Name)
	}
	return remote, err
}

// checkServer runs a new remote's set-up checks, and offers their fixes. Whatever they find, the remote stays added.
func checkServer(ctx context.Context, c *session.Session, remote api.Remote, yes bool) {
	var checks []api.Check
	var err error
	if remote.Allows.Host {
		checks, err = setup.Fix(ctx, c, setup.FixOptions{Yes: yes})
	} else { // a paired device may apply no fix
		checks, err = c.Checks(ctx, "")
	}
	if setup.PrintChecks(c, c.Out.Stderr, checks); err != nil {
		c.Out.Note("Its set-up is not finished: %s", visible.Text(api.AimHints(err.Error(), c.Location())))
	}
	noImage := slices.ContainsFunc(checks, func(check api.Check) bool { return check.ID == "image" && check.Status != api.OK })
	if err != nil || setup.AnyFailed(checks) || noImage {
		c.Out.Note("Go on with `%s setup`.", c.Paddock())
	}
}

func reportRemote(out *output.Printer, remote api.Remote) error {
	noteRemote(out, remote)
	return out.Result(remote, "%s is connected. Aim any command at it with --remote %[1]s.", remote.Name)
}

func noteRemote(out *output.Printer, remote api.Remote) {
	for _, text := range []string{remote.Reason, remote.Mismatch, remote.Notice} {
		if text != "" {
			out.Note("%s: %s", remote.Name, visible.Text(text))
		}
	}
}

func listRemotes(ctx context.Context, c *session.Session) error {
	remotes, err := c.Remotes(ctx)
	if err != nil {
		return err
	}
	err = output.List(c.Out, remotes, "No remotes yet. Add one with `paddock remote add NAME ssh://HOST`.",
		[]string{"NAME", "STATE", "ADDRESS", "VERSION", "ALLOWS"},
		func(r api.Remote) []string {
			return []string{r.Name, string(r.State), r.Address, r.Version, describeAllowances(r.Allows)}
		})
	for _, remote := range remotes {
		if !c.Out.JSON {
			noteRemote(c.Out, remote)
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

func giveCommand(c *session.Session) *cobra.Command {
	var request api.GiveSecret
	cmd := &cobra.Command{Use: "give NAME KEY", Short: "Copy a key that is stored on this computer to a server",
		Args: cobra.ExactArgs(2), ValidArgsFunction: c.CompleteRemote,
		Example: "  paddock remote give tower anthropic",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.GiveSecret(cmd.Context(), args[0], args[1], request); err != nil {
				return err
			}
			return c.Out.Result(map[string]string{"remote": args[0], "id": args[1]},
				"%s has the key %s. Take it back with `paddock --remote %[1]s secret rm %[2]s`.", args[0], args[1])
		}}
	cmd.Flags().StringArrayVar(&request.Sandboxes, "sandbox", nil, "give it only to the sandbox `NAME` there; may be repeated")
	return cmd
}
