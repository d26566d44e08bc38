package projectfile

import (
	"cmp"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// Choose gives a request that names no choice the one that is remembered for its first folder, which must be this computer's.
func (o *Offers) Choose(request *api.CreateSandbox) error {
	if request.FromFolder != nil || len(request.Folders) == 0 || request.Folders[0].Sent != "" {
		return nil
	}
	folder, err := share.Locate(share.Expand(request.Folders[0].Path))
	if err != nil {
		return nil //nolint:nilerr // sharing it fails, in better words
	}
	offer, err := o.Of(folder)
	if err == nil && !isEmpty(offer.Choice) {
		request.FromFolder = &offer.Choice
	}
	return err
}

// Fill puts a request's choice beneath what the request itself names, and may be repeated. The mode is the one that it would
// have otherwise. With host isolation a set-up or a rule would act on the computer itself, so nothing is taken.
func Fill(request *api.CreateSandbox, mode api.ApprovalMode) error {
	if request.Isolation == api.Host {
		request.FromFolder = nil
	}
	choice := request.FromFolder
	if choice == nil {
		return nil
	}
	file, err := recheck(choice.Settings)
	if err != nil {
		return err
	}
	choice.Settings = file
	if request.Image = cmp.Or(request.Image, file.Image); request.Image == "" {
		request.Devcontainer = cmp.Or(request.Devcontainer, choice.Devcontainer)
	}
	if request.Setup = cmp.Or(request.Setup, file.Setup); len(request.Folders) > 0 && request.Folders[0].Shown().Mode != api.ReadOnly {
		request.Setup = cmp.Or(request.Setup, choice.Setup)
	}
	request.CPUs, request.Memory = cmp.Or(request.CPUs, file.CPUs), cmp.Or(request.Memory, file.Memory)
	request.Pids, request.Disk = cmp.Or(request.Pids, file.Pids), cmp.Or(request.Disk, file.Disk)
	request.Idle, request.Net = cmp.Or(request.Idle, file.Idle), cmp.Or(request.Net, file.Net)
	request.Browser, request.Unattended = request.Browser || file.Browser, request.Unattended || file.Unattended
	if request.Approval == "" && file.Approval.StricterThan(mode) {
		request.Approval = file.Approval
	}
	request.Allow, request.Deny = joined(request.Allow, file.Allow), joined(request.Deny, file.Deny)
	request.Hide = joined(request.Hide, file.Hide)
	request.Env = beneath(request.Env, file.Env)
	return nil
}

// Amend does for a change what Fill does for a new sandbox. It takes only what differs from the file that the
// sandbox has, so that the person's own changes to all else stay. The image is for new sandboxes.
func Amend(change *api.ChangeSandbox, has api.ProjectSettings, mode api.ApprovalMode) error {
	if change.FromFolder == nil {
		return nil
	}
	file, err := recheck(change.FromFolder.Settings)
	if err != nil {
		return err
	}
	change.FromFolder.Settings = file
	change.CPUs, change.Memory = cmp.Or(change.CPUs, ifNew(file.CPUs, has.CPUs)), cmp.Or(change.Memory, ifNew(file.Memory, has.Memory))
	change.Pids, change.Disk = cmp.Or(change.Pids, ifNew(file.Pids, has.Pids)), cmp.Or(change.Disk, ifNew(file.Disk, has.Disk))
	change.Idle, change.Net = cmp.Or(change.Idle, ifNew(file.Idle, has.Idle)), cmp.Or(change.Net, ifNew(file.Net, has.Net))
	if ifNew(file.Setup, has.Setup) != "" {
		change.Setup = cmp.Or(change.Setup, &file.Setup)
	}
	if file.Browser != has.Browser {
		change.Browser = cmp.Or(change.Browser, &file.Browser)
	}
	if file.Unattended != has.Unattended {
		change.Unattended = cmp.Or(change.Unattended, &file.Unattended)
	}
	if ifNew(file.Approval, has.Approval).StricterThan(mode) {
		change.Approval = cmp.Or(change.Approval, file.Approval)
	}
	change.Allow, change.Deny = joined(change.Allow, without(file.Allow, has.Allow)), joined(change.Deny, without(file.Deny, has.Deny))
	AddHidden(change, without(file.Hide, has.Hide))
	env := maps.Clone(file.Env)
	maps.DeleteFunc(env, func(name, value string) bool { old, had := has.Env[name]; return had && old == value })
	change.Env = beneath(change.Env, env)
	return nil
}

// AddHidden adds globs to a change, except those that it stops hiding.
func AddHidden(change *api.ChangeSandbox, globs []string) {
	if len(globs) > 0 {
		change.Shares = cmp.Or(change.Shares, &api.ChangeShares{})
		change.Shares.Hide = joined(change.Shares.Hide, without(globs, change.Shares.Unhide))
	}
}

func ifNew[T comparable](now, before T) (value T) {
	if now != before {
		return now
	}
	return value
}

func joined(list, more []string) []string { return slices.Concat(list, without(more, list)) }

func beneath(own, more map[string]string) map[string]string {
	if len(more) == 0 {
		return own
	}
	all := maps.Clone(more)
	maps.Copy(all, own)
	return all
}
