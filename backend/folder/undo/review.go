package undo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// How many pairs of a deleted and an added file are compared line by line, in search of one that was moved and edited.
const maxMovePairs = 400

// Turns lists those that the checkpoints still hold, oldest first.
func (s Sandbox) Turns() ([]api.Turn, error) {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return nil, err
	}
	defer v.close()
	return s.turns(v), nil
}

func (s Sandbox) turns(v *view) []api.Turn {
	records := v.own(s.ID)
	prompted := slices.ContainsFunc(records, func(r checkpoint.Record) bool { return r.Kind == api.AtTurnStart })
	turns, numbers := []api.Turn{}, map[string]int{}
	for i, record := range records {
		if record.Turn == "" || prompted && strings.HasPrefix(record.Turn, stretchPrefix) {
			continue
		}
		if numbers[record.Turn] == 0 {
			turn := api.Turn{Number: len(turns) + 1, Prompt: record.Label, Time: record.Time, Since: record.ID}
			if record.Kind != api.AtTurnStart && i > 0 {
				turn.Since = records[i-1].ID
			}
			turns, numbers[record.Turn] = append(turns, turn), turn.Number
		}
		if record.Turn != s.agentTurn {
			turns[numbers[record.Turn]-1].Until = record.ID
		}
	}
	return turns
}

// inTurn visits each folder's trees before and after a turn.
func (s Sandbox) inTurn(ctx context.Context, number int, visit func([]span) error) error {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return err
	}
	defer v.close()
	turn, err := api.TurnAt(s.turns(v), number)
	if err != nil {
		return err
	}
	_, spans, err := s.spans(ctx, v, Range{turn.Since, turn.Until})
	if err != nil {
		return err
	}
	return visit(spans)
}

// Review lists the files that one turn changed.
func (s Sandbox) Review(ctx context.Context, turn int) (api.Review, error) {
	review := api.Review{Files: []api.ReviewedFile{}, Commits: []api.Commit{}}
	err := s.inTurn(ctx, turn, func(spans []span) error {
		listings, changes := map[string]listing{}, map[string][]checkpoint.Change{}
		err := listChanges(spans, func(l listing, change checkpoint.Change) {
			if kind := change.Type(); kind == api.EntryFile || kind == api.EntryLink {
				listings[l.shared], changes[l.shared] = l, append(changes[l.shared], change)
			}
		})
		for _, span := range spans {
			listings[span.shared].review(changes[span.shared], &review)
		}
		return err
	})
	return review, err
}

func (l listing) review(changes []checkpoint.Change, review *api.Review) {
	moves, moved, counted := l.moves(changes), map[string]bool{}, 0
	for _, from := range moves {
		moved[from.Path] = true
	}
	for _, change := range changes {
		if moved[change.Path] {
			continue
		}
		if len(review.Files) == api.MaxReviewed {
			review.More++
			continue
		}
		file := api.ReviewedFile{}
		if from, found := moves[change.Path]; found {
			file.From, change.Old = checkpoint.Spell(from.Path), from.Old
		}
		file.Change, file.Hash = change.Describe(l.shared), fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, change.Old, change.New)))
		if l.mark(&file.Change, change); counted < maxCounted && !file.Ignored {
			file.Lines, counted = l.count(change.Old, change.New), counted+1
		}
		review.Files = append(review.Files, file)
	}
}

// count is nil unless both are small texts.
func (l listing) count(before, after checkpoint.Entry) *api.LineCount {
	if max(before.Size, after.Size) > maxCountedSize {
		return nil
	}
	diff, _ := checkpoint.Diff(l.shared, checkpoint.Change{Old: before, New: after}, l.Folder, l.Folder) // whoever opens it is told
	return diff.Lines
}

// moves finds, by the path of an added file, a deleted one with the same content, or as git does with half of its lines.
func (l listing) moves(changes []checkpoint.Change) map[string]checkpoint.Change {
	moves, deleted := map[string]checkpoint.Change{}, map[checkpoint.Hash][]checkpoint.Change{}
	var added, rest []checkpoint.Change
	for _, c := range changes {
		if c.Old.Kind == checkpoint.File && c.New.Kind == checkpoint.None && c.Old.Size > 0 {
			deleted[c.Old.Hash] = append(deleted[c.Old.Hash], c)
		}
	}
	for _, c := range changes {
		switch same := deleted[c.New.Hash]; {
		case c.Old.Kind != checkpoint.None || c.New.Kind != checkpoint.File:
		case len(same) > 0:
			moves[c.Path], deleted[c.New.Hash] = same[0], same[1:]
		default:
			added = append(added, c)
		}
	}
	for _, same := range deleted {
		rest = append(rest, same...)
	}
	if len(added)*len(rest) > maxMovePairs {
		return moves
	}
	slices.SortFunc(rest, func(a, b checkpoint.Change) int { return checkpoint.ComparePaths(a.Path, b.Path) })
	for _, to := range added {
		at := slices.IndexFunc(rest, func(from checkpoint.Change) bool {
			whole, edits := l.count(checkpoint.Entry{}, to.New), l.count(from.Old, to.New)
			return whole != nil && edits != nil && whole.Added-edits.Added >= max(edits.Added, edits.Removed, 1)
		})
		if at >= 0 {
			moves[to.Path] = rest[at]
			rest = slices.Delete(rest, at, at+1)
		}
	}
	return moves
}

// Sides returns a file before and after one turn. From is its path before, if it was moved.
func (s Sandbox) Sides(ctx context.Context, turn int, file api.FileRef, from string) (sides api.FileSides, err error) {
	err = s.inTurn(ctx, turn, func(spans []span) error {
		for _, span := range spans {
			if file.Folder != "" && file.Folder != span.shared {
				continue
			}
			before, err := span.side(span.before, cmp.Or(from, file.Path))
			if err != nil {
				return err
			}
			if after, err := span.side(span.after, file.Path); err != nil || before != nil || after != nil {
				sides, _ = checkpoint.Sides(before, after)
				return err
			}
		}
		return api.Errorf(api.CodeNotFound, "There was no file %.200q in that turn.", file.Path).Then("List the turn's files again.")
	})
	return sides, err
}

func (s span) side(tree checkpoint.Hash, path string) (*api.FileSide, error) {
	entry, err := s.Lookup(tree, checkpoint.Unspell(path))
	if err != nil {
		return nil, err
	}
	return s.Side(path, entry)
}
