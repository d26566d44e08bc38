package checkpoint

import (
	"bytes"
	"net/http"
	"path"
	"strings"

	"paddock/backend/api"
)

// MaxPut is the most that Put takes.
const MaxPut = pieceSize

// Put stores the content of a small file that is in no folder yet. It lasts until the unlock, unless a tree holds it.
func (f *Folder) Put(content []byte, mode uint16) (Entry, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	p := &packer{packs: f.packs}
	hash, err := p.put(content, b)
	return Entry{Kind: File, Mode: mode, Size: int64(len(content)), Hash: hash}, f.explain(p.finish(err))
}

// Side reads a file or a symlink for a view of it whole. It returns nil for anything else.
func (f *Folder) Side(name string, entry Entry) (*api.FileSide, error) {
	if entry.Kind != File && entry.Kind != Link {
		return nil, nil
	}
	var content bytes.Buffer
	if entry.Size <= MaxDiffSize {
		if err := f.Read(entry, &content); err != nil {
			return nil, err
		}
	}
	return SideOf(name, entry.Size, content.Bytes()), nil
}

// AddSides gives the diff of a change its file whole, for a view of an image or of the lines between the hunks.
func (f *Folder) AddSides(diff *api.Diff, change Change) (err error) {
	if diff.Unprotected || diff.Type != api.EntryFile {
		return nil
	}
	if diff.Before, err = f.Side(change.Path, change.Old); err == nil {
		diff.After, err = f.Side(change.Path, change.New)
	}
	return err
}

// SideOf tells text from an image. It needs no content of a file over MaxDiffSize.
func SideOf(name string, size int64, content []byte) *api.FileSide {
	side := &api.FileSide{Size: size}
	if size > MaxDiffSize {
		return side
	}
	text, isText := decode(content)
	switch media := http.DetectContentType(content); {
	case isText && strings.EqualFold(path.Ext(name), ".svg"):
		side.Text, side.Image, side.MediaType = &text, content, "image/svg+xml"
	case isText:
		side.Text = &text
	case strings.HasPrefix(media, "image/"):
		side.Image, side.MediaType = content, media
	}
	return side
}

// Sides puts two versions of a file together. Either may be nil.
func Sides(before, after *api.FileSide) (api.FileSides, *api.LineCount) {
	sides := api.FileSides{Before: before, After: after, Hunks: []api.Hunk{}}
	var texts [2]string
	for i, side := range []*api.FileSide{before, after} {
		if side != nil && side.Text == nil {
			return sides, nil
		} else if side != nil {
			texts[i] = *side.Text
		}
	}
	var count *api.LineCount
	sides.Hunks, count = DiffText(texts[0], texts[1])
	return sides, count
}
