package recreate

import (
	"context"
	"errors"
	"slices"

	"paddock/backend/engine"
)

// Forget removes all the images that a container's predecessors have left.
func Forget(ctx context.Context, steps Steps, name string) error {
	if newest, err := steps.Image(ctx, SavedRef(name)); newest.ID == "" {
		return err
	}
	if err := steps.RemoveImage(ctx, SavedRef(name)); err != nil {
		return err
	}
	return removeReplaced(ctx, steps, name)
}

func tidy(ctx context.Context, steps Steps, name string) error {
	// Images that were replaced earlier can go even if this one cannot be detached.
	return errors.Join(steps.Detach(ctx, SavedRef(name)), removeReplaced(ctx, steps, name))
}

// removeReplaced removes the saved images that have lost their name. It leaves one that another image builds on.
func removeReplaced(ctx context.Context, steps Steps, name string) error {
	saved, err := steps.ListImages(ctx, map[string]string{LabelContainer: name})
	if err != nil {
		return err
	}
	// One with another name is the person's own commit.
	saved = slices.DeleteFunc(saved, func(image engine.Object) bool { return len(image.Names) > 0 })
	// A parent can go only after its children.
	for before := 0; before != len(saved); {
		before = len(saved)
		saved = slices.DeleteFunc(saved, func(image engine.Object) bool { return steps.RemoveImage(ctx, image.ID) == nil })
	}
	return ctx.Err()
}
