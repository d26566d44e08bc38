package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/text/visible"
)

func (c *cli) shareCommands() []*cobra.Command {
	return []*cobra.Command{
		c.withMove(c.folderCommand("share NAME FOLDER[:rw|:ro|:copy]...", "Add a folder to a sandbox, or give one another mode",
			func(change *api.ChangeShares, args []string) (err error) {
				change.Share, err = c.folders(args)
				return err
			})),
		c.folderCommand("unshare NAME FOLDER...", "Take a folder out of a sandbox; it stays on this computer",
			func(change *api.ChangeShares, args []string) error {
				for _, arg := range args {
					folder, err := parseFolder(arg) // which need not exist any more
					if c.onServer {
						folder = cutMode(arg)
					}
					if err != nil {
						return err
					}
					change.Unshare = append(change.Unshare, folder.Path)
				}
				return nil
			}),
		c.sendCommand(),
	}
}

func (c *cli) folderCommand(use, short string, fill func(*api.ChangeShares, []string) error) *cobra.Command {
	var change api.ChangeShares
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.MinimumNArgs(2),
		Long: short + ".\nA running sandbox restarts for this: its programs end, and its packages, home and history are kept.",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return c.completeName(cmd, args, start)
		},
	}
	yes := yesFlag(cmd)
	forceFlag(cmd, &change.Force)
	c.onServerFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := fill(&change, args[1:]); err != nil {
			return err
		}
		sandbox, err := c.change(cmd.Context(), args[0], api.ChangeSandbox{}, change, *yes)
		if err != nil {
			return err
		}
		return c.report(sandbox, "%s shares %s", sandbox.Name, visible.Text(describeFolders(sandbox)))
	}
	return cmd
}

// noteShares tells the person what is new, and not plain to see, in how a sandbox sees its folders.
func noteShares(before, now api.Sandbox) {
	for _, folder := range now.Folders {
		if folder.GitOf != "" && !slices.Contains(before.Folders, folder) {
			note("%s is a git worktree, so %s is shared too.", visible.Text(folder.GitOf), visible.Text(folder.Path))
		}
	}
	var private []string
	for _, path := range now.Covers.Private {
		if !slices.Contains(before.Covers.Private, path) {
			private = append(private, strings.TrimPrefix(path, now.Folders[0].Path+string(filepath.Separator)))
		}
	}
	if len(private) > 0 {
		note("Private to the sandbox, and empty until packages are installed inside: %s", visible.Text(firstFew(private)))
	}
	if now.State == api.Running && (before.Name == "" || !slices.Equal(before.Covers.KeptOut, now.Covers.KeptOut)) {
		noteKeys(now)
	}
	if now.Covers.Problem != "" {
		note("%s", visible.Text(now.Covers.Problem))
	}
	masks := slices.ContainsFunc(now.Folders, func(folder api.Folder) bool { return folder.Mode != api.Copy && folder.Sent == "" })
	if masks && len(now.Hide) > len(before.Hide) {
		if now.State == api.Running {
			note("Hidden now: %s", visible.Text(cmp.Or(firstFew(now.Covers.Masked), "no file matches yet")))
		}
		if len(now.Covers.Tracked) > 0 {
			note("Git tracks %s: the agent can still read what is committed, and inside git shows a change.", visible.Text(firstFew(now.Covers.Tracked)))
		}
		note("Outside a copy, hiding is weaker: a file that you save or create can be read for a moment before it is masked.")
	}
}

// noteKeys says in one line which files with keys a sandbox does not see.
func noteKeys(sandbox api.Sandbox) {
	list := func(paths []string) string {
		var short []string
		for _, path := range paths {
			short = append(short, strings.TrimPrefix(path, sandbox.Folders[0].Path+string(filepath.Separator)))
		}
		return visible.Text(firstFew(short))
	}
	if len(sandbox.Covers.KeptOut) > 0 {
		note("Keys kept out: %s. To let a file in: paddock set %s --show FILE", list(sandbox.Covers.KeptOut), sandbox.Name)
	}
	if len(sandbox.Covers.Exposed) > 0 {
		note("Nothing is kept out without a container. Commands can read the keys in %s.", list(sandbox.Covers.Exposed))
	}
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

func describeFolders(sandbox api.Sandbox) string {
	var folders []string
	for _, folder := range sandbox.Folders {
		folders = append(folders, strings.TrimSuffix(folder.Path+":"+string(folder.Mode), ":rw"))
	}
	return strings.Join(folders, ", ")
}

// parseFolders reads the arguments that name folders to share, and finds their real paths.
func parseFolders(args []string) ([]api.Folder, error) {
	var folders []api.Folder
	for _, arg := range args {
		folder, err := parseFolder(arg)
		if err == nil {
			folder.Path, err = share.Locate(folder.Path)
		}
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// cutMode reads FOLDER[:rw|:ro|:copy]. Any other colon belongs to the name.
func cutMode(arg string) api.Folder {
	for _, mode := range []api.ShareMode{api.Live, api.ReadOnly, api.Copy} {
		if path, found := strings.CutSuffix(arg, ":"+string(mode)); found {
			return api.Folder{Path: path, Mode: mode}
		}
	}
	return api.Folder{Path: arg, Mode: api.Live}
}

// parseFolder takes the folder for one of this computer's.
func parseFolder(arg string) (folder api.Folder, err error) {
	if folder = cutMode(arg); folder.Path == "" {
		return folder, usageError("a folder's name is empty; write . for the current one")
	}
	folder.Path, err = filepath.Abs(share.Expand(folder.Path))
	return folder, err
}
