package share

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/link"
)

// lay has all covers mounted that are not, and reports the result. It fails only if a file is not hidden.
func (k *Keeper) lay(ctx context.Context) error {
	// A mask whose file is away is kept while there is room: a save may be under way.
	masked := slices.DeleteFunc(slices.Sorted(maps.Keys(k.masks)), func(path string) bool { return !exists(path) })
	if len(masked) > maxMasks {
		return api.Errorf(api.CodeTooLarge, "A sandbox can hide %d files at most.", maxMasks).Then("Hide the folders that hold them instead.")
	}
	if len(k.masks) > maxMasks {
		maps.DeleteFunc(k.masks, func(path string, _ bool) bool { return !exists(path) })
	}
	var covers []link.Cover
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(k.masks)), k.Private) {
		if at := innermost(k.Folders, path); at >= 0 {
			relative := filepath.ToSlash(relativeTo(k.Folders[at], path))
			covers = append(covers, link.Cover{Folder: Inside(runtime.GOOS, k.Folders[at].Path), Path: []byte(relative), Private: !k.masks[path]})
		}
	}
	failures, err := k.send(ctx, covers)
	if at := slices.IndexFunc(failures, func(failure link.CoverFailure) bool { return !failure.Private }); at >= 0 {
		return api.Errorf(api.CodeUnavailable, "Paddock cannot hide %q (%s).", failures[at].Path, failures[at].Cause).Then("Share the folder as a copy instead.")
	}
	if err != nil && len(k.Hide) > 0 {
		return api.AsError(err).Then("Without it no file in a live or read-only folder can be hidden. Share the folder as a copy instead.")
	}
	if len(failures) > 0 {
		err = api.Errorf(api.CodeUnavailable, "%q cannot be covered (%s).", failures[0].Path, failures[0].Cause)
	}
	git := repo.Indexes{}
	state := api.Covers{Masked: masked[:min(len(masked), maxMasksShown)], MaskedCount: len(masked)}
	state.Tracked = slices.DeleteFunc(slices.Clone(state.Masked), func(path string) bool { return !git.Tracks(path) })
	if err != nil {
		state.Problem = api.AsError(err).Then("Packages that are installed inside may replace this computer's own. Stop and start the sandbox, or share a copy.").Error()
	}
	k.Report(state)
	return nil
}

// send hands the covers to a mounter. That stays only where files are hidden, as there every moment counts.
func (k *Keeper) send(ctx context.Context, covers []link.Cover) (failures []link.CoverFailure, err error) {
	for tries := 0; len(covers)+len(k.Hide) > 0 && tries < 3 && ctx.Err() == nil; tries++ {
		if k.mounter == nil {
			if k.mounter, err = startMounter(ctx, k.Mounter); err != nil {
				continue
			}
		}
		if failures, err = k.mounter.lay(ctx, covers); err != nil || len(k.Hide) == 0 {
			k.mounter.close()
			k.mounter = nil
		}
		if err == nil {
			break
		}
	}
	return failures, cmp.Or(ctx.Err(), err)
}
