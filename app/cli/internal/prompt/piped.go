package prompt

import (
	"context"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/backend/text/quantity"
)

// Text reads all of standard input as text, also with a BOM or in UTF-16, as PowerShell writes it.
func (r *Reader) Text(ctx context.Context, limit int64) ([]byte, error) {
	input, err := await(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(transform.NewReader(r.Stdin, unicode.BOMOverride(transform.Nop)), limit+1))
	})
	switch {
	case int64(len(input)) > limit:
		return nil, api.Errorf(api.CodeTooLarge, "Standard input holds more than %s.", quantity.Size(limit)).Then("Send less at once.")
	case !utf8.Valid(input):
		return nil, api.Errorf(api.CodeInvalid, "Standard input is not UTF-8 text.").Then("Convert it first.")
	}
	return input, err
}

// Key takes a key from a pipe, or from the terminal without showing it.
func (r *Reader) Key(ctx context.Context, question string) (string, error) {
	if tty, ok := r.Stdin.(*os.File); ok && r.Interactive {
		return r.hiddenLine(ctx, tty, question)
	}
	value, err := r.Text(ctx, secret.MaxValue)
	return strings.TrimSpace(string(value)), err
}
