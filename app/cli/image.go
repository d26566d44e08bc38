package main

import (
	"cmp"
	"context"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"paddock/backend/api"
)

// imageFlags adds the flags that move a sandbox to another image. The empty image is the newest one.
func imageFlags(cmd *cobra.Command, image **string) {
	const help = "move it to the image `REF`; its home stays, and what was installed outside that goes"
	cmd.Flags().Func("image", help, func(ref string) error {
		if ref != "" {
			*image = &ref
		}
		return nil
	})
	cmd.Flags().BoolFunc("newest-image", "move it to the image that set-up last prepared", func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*image = cmp.Or(*image, new(""))
		}
		return err
	})
}

// onceAgreed makes a change, and if the service warns of it, again when the person has agreed.
func onceAgreed(ctx context.Context, yes bool, change func(confirmed bool) (api.Sandbox, error)) (api.Sandbox, error) {
	sandbox, err := change(false)
	if !api.HasCode(err, api.CodeUnconfirmed) {
		return sandbox, err
	}
	if !yes && !isTerminal(os.Stdin) {
		return sandbox, api.AsError(err).Then("Add --yes to go on.")
	}
	if note("%s", api.AsError(err).Message); !yes {
		if agreed, err := confirm(ctx, "Go on?"); !agreed {
			return sandbox, cmp.Or(err, context.Canceled)
		}
	}
	return change(true)
}
