package remotes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/setup"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func clusterFlags(cmd *cobra.Command) *api.ChangeCluster {
	change, set := new(api.ChangeCluster), cmd.Flags()
	set.Var(flags.OptionalText("NAME", &change.RuntimeClass), "runtime-class", "on a cluster: run sandboxes with this class, such as gvisor")
	set.Var(flags.OptionalText("NAME", &change.StorageClass), "storage-class", "on a cluster: make volumes of this class")
	set.Var(flags.OptionalText("NAME", &change.PullSecret), "pull-secret", "on a cluster: download images with this secret of the namespace")
	set.Var(flags.OptionalText("IMAGE", &change.Image), "image", "on a cluster: the base image, of the service and of sandboxes")
	set.Var(flags.Func("LABEL=VALUE", func(text string) error {
		if change.NodeSelector == nil {
			change.NodeSelector = map[string]string{}
		}
		label, value, found := strings.Cut(text, "=")
		if found {
			change.NodeSelector[label] = value
		} else if text != "" {
			return errors.New("write a label and its value, such as pool=agents")
		}
		return nil
	}), "node-selector", "on a cluster: use only nodes with this label; may be repeated")
	set.Var(flags.Func("SIZE", func(text string) (err error) {
		if change.Disk, err = quantity.Bytes(text); err == nil && change.Disk <= 0 {
			return errors.New("write a size above 0, such as 50g")
		}
		return err
	}), "disk", "on a cluster: the size of the service's volume, by default 20g")
	return change
}

// kubeEnv is how kubectl would log in from this shell. The service has another environment, and another working folder.
func kubeEnv() map[string]string {
	env := map[string]string{}
	for _, name := range api.KubeVariables {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	if files := filepath.SplitList(env["KUBECONFIG"]); len(files) > 0 {
		files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
		for i, file := range files {
			files[i], _ = filepath.Abs(file) // with no working folder there is no such file
		}
		env["KUBECONFIG"] = strings.Join(files, string(filepath.ListSeparator))
	}
	return env
}

func addCluster(ctx context.Context, c *session.Session, request api.AddRemote, yes bool) error {
	plan, err := c.PlanCluster(ctx, request)
	if err != nil {
		return err
	}
	showPlan(c.Out, request.Address, plan)
	if err := plan.Refusal(); err != nil {
		return err
	}
	if !yes && len(plan.Creates)+len(plan.Changes) > 0 {
		if !c.In.Interactive {
			return api.Errorf(api.CodeUnconfirmed, "Nothing was done, as there is no terminal to ask in.").Then("Add --yes to go on.")
		}
		if agreed, err := c.In.Confirm(ctx, "Go on?"); !agreed {
			return cmp.Or(err, context.Canceled)
		}
	}
	remote, err := addRemote(ctx, c, request)
	if err != nil {
		return err
	}
	if checks, err := c.Checks(ctx, ""); err == nil { // the remote stays added, and its first use meets the same failure
		setup.PrintChecks(c, c.Out.Stderr, checks)
	}
	return reportRemote(c.Out, remote)
}

func showPlan(out *output.Printer, address string, plan api.ClusterPlan) {
	out.Note("%s is at %s.", visible.Text(address), visible.Text(plan.Server))
	if plan.Joins {
		out.Note("Paddock is there already, and this computer uses that service.")
	}
	for i, lines := range [][]string{plan.Creates, plan.Changes} {
		if len(lines) > 0 {
			out.Note("Paddock will %s:\n%s", []string{"create", "change"}[i], output.Indented("  ", strings.Join(lines, "\n")))
		}
	}
	for _, note := range plan.Notes {
		out.Note("%s", visible.Text(note))
	}
}

func cleanCluster(ctx context.Context, c *session.Session, name string, how api.RemoveRemote, yes bool) error {
	remotes, err := c.Remotes(ctx)
	if err != nil {
		return err
	}
	// The service refuses any other, so there is nothing to ask.
	if at := slices.IndexFunc(remotes, func(remote api.Remote) bool {
		return strings.EqualFold(remote.Name, name) && remote.Service.Cluster
	}); at >= 0 && !yes {
		question := "Delete all sandboxes, checkpoints and keys in " + visible.Text(remotes[at].Address) + ", for everyone who uses it?"
		if err := c.In.AgreeToRemove(ctx, question); err != nil {
			return err
		}
	}
	if err := c.RemoveRemote(ctx, name, how); err != nil {
		return err
	}
	return c.Out.Result(map[string]string{"name": name}, "%s is removed, and nothing of Paddock's is left in its namespace.", name)
}
