package prompt

import (
	"cmp"
	"context"
	"strings"

	"paddock/backend/api"
)

// Confirm takes a bare Enter for a yes.
func (r *Reader) Confirm(ctx context.Context, question string) (bool, error) {
	answer, err := r.Line(ctx, question+" [Y/n]")
	return err == nil && (answer == "" || strings.HasPrefix(strings.ToLower(answer), "y")), err
}

// ConfirmRisk takes a bare Enter for a no.
func (r *Reader) ConfirmRisk(ctx context.Context, question string) (bool, error) {
	answer, err := r.Line(ctx, question+" [y/N]")
	answer = strings.ToLower(answer)
	return err == nil && (answer == "y" || answer == "yes"), err
}

// AgreeToRemove takes only a yes for an answer.
func (r *Reader) AgreeToRemove(ctx context.Context, question string) error {
	if !r.Interactive {
		return api.Errorf(api.CodeUnconfirmed, "Nothing was removed, as there is no terminal to ask in.").Then("Add --yes to go on.")
	}
	if agreed, _ := r.ConfirmRisk(ctx, question); !agreed {
		return context.Canceled
	}
	return nil
}

// OnceAgreed makes a change, and if the service warns of it, again when the person has agreed.
func OnceAgreed[T any](ctx context.Context, r *Reader, yes bool, change func(confirmed bool) (T, error)) (T, error) {
	result, err := change(false)
	if !api.HasCode(err, api.CodeUnconfirmed) {
		return result, err
	}
	if !yes && !r.Interactive {
		return result, api.AsError(err).Then("Add --yes to go on.")
	}
	if r.out.Note("%s", api.AsError(err).Message); !yes {
		if agreed, err := r.Confirm(ctx, "Go on?"); !agreed {
			return result, cmp.Or(err, context.Canceled)
		}
	}
	return change(true)
}
