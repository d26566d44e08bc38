package history

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
)

// SendEdits brings the sandbox's copies of this computer's folders up to those, behind a checkpoint.
func (f *Feature) SendEdits(ctx context.Context, request api.SendEdits) ([]api.EditsSent, error) {
	own := slices.DeleteFunc(f.Copies.Writable(), func(c copies.Copy) bool {
		return c.Sent != "" || len(request.Folders) > 0 && !slices.Contains(request.Folders, c.Folder)
	})
	for _, folder := range request.Folders {
		if !(copies.Set{Copies: own}).Has(folder) {
			return nil, api.Errorf(api.CodeNotFound, "The sandbox %s has no copy of %.300q.", f.Sandbox.Name, folder).
				Then("See its folders with `paddock ls`. A live folder needs no sending.")
		}
	}
	results := []api.EditsSent{}
	if len(own) == 0 {
		return results, nil
	}
	defer f.Work().Announce()
	err := f.Work().Receive(ctx, "your edits", func() error {
		for _, c := range own {
			sent, err := c.SendEdits(ctx)
			if err != nil {
				return err
			}
			results = append(results, sent)
		}
		return nil
	})
	return results, err
}
