package browse

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	maxPath = 4096
	// maxListing is the size of a listing's frame. It holds api.MaxListed entries at their longest.
	maxListing = 64 << 20
)

var errTooLarge = api.Errorf(api.CodeTooLarge, "A file can be copied up to a size of %d GB.", api.MaxTransfer>>30).
	Then("Split it, or put it in a shared folder.")

// Remote is a sandbox's file system from the computer.
type Remote struct {
	Session *link.Session
	Hide    []string
}

// start sends a request, and decodes the first reply. The stream ends with ctx.
func (r Remote) start(ctx context.Context, action link.FileAction, file api.FileUpload, reply any) (*link.Stream, error) {
	if len(file.Path) > maxPath || strings.ContainsRune(file.Path, 0) {
		return nil, api.Errorf(api.CodeInvalid, "A path can hold %d bytes at most, and no NUL.", maxPath).Then("Check the path.")
	}
	stream, err := r.Session.Open(link.OpFiles, link.FileRequest{FileUpload: file, Action: action, Hide: r.Hide})
	if err != nil {
		return nil, err
	}
	if action == link.ListFiles {
		stream.Limit = maxListing
	}
	if err := stream.Await(ctx, reply, nil); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// List lists a folder, or describes a file.
func (r Remote) List(ctx context.Context, path string) (listing api.FileListing, err error) {
	stream, err := r.start(ctx, link.ListFiles, api.FileUpload{Path: path}, &listing)
	if err != nil {
		return listing, err
	}
	stream.Close()
	if len(listing.Entries) > api.MaxListed || listing.Single && len(listing.Entries) != 1 ||
		slices.ContainsFunc(listing.Entries, func(entry api.FileEntry) bool { return !isOneName(entry.Name) }) {
		return api.FileListing{}, api.Errorf(api.CodeUnavailable, "The sandbox listed names that no folder can hold.").
			Then("Stop it and start it again.")
	}
	listing.Entries, listing.Roots = append([]api.FileEntry{}, listing.Entries...), append([]api.Folder{}, listing.Roots...)
	return listing, nil
}

func isOneName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}

// MakeFolder makes a folder, and those above it.
func (r Remote) MakeFolder(ctx context.Context, path string) error {
	stream, err := r.start(ctx, link.MakeFolder, api.FileUpload{Path: path}, nil)
	if err == nil {
		stream.Close()
	}
	return err
}

// Read returns a file's content, or with a limit above 0 its start. That gives exactly size bytes, or an error.
func (r Remote) Read(ctx context.Context, path string, limit int64) (content io.ReadCloser, size int64, err error) {
	stream, err := r.start(ctx, link.ReadFile, api.FileUpload{Path: path, Size: limit}, &size)
	if err != nil {
		return nil, 0, err
	}
	if size < 0 || size > api.MaxTransfer || limit > 0 && size > limit {
		stream.Close()
		return nil, 0, errTooLarge
	}
	return download{Reader: stream.Reader(size), stream: stream, release: context.AfterFunc(ctx, stream.Close)}, size, nil
}

// Write makes a file of the next upload.Size bytes of content, or changes nothing.
func (r Remote) Write(ctx context.Context, upload api.FileUpload, content io.Reader) error {
	if upload.Size > api.MaxTransfer {
		return errTooLarge
	}
	stream, err := r.start(ctx, link.WriteFile, upload, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	// Read meanwhile: a guest that fails says why, and then takes no more.
	result := make(chan error, 1)
	go func() {
		result <- stream.Await(ctx, nil, nil)
		stream.Close()
	}()
	sent, err := io.CopyBuffer(stream.Writer(api.ChannelStdin), io.LimitReader(content, upload.Size), make([]byte, 64<<10))
	if sent < upload.Size && !errors.Is(err, link.ErrBroken) {
		return api.Errorf(api.CodeInvalid, "The upload of %s broke off, and changed nothing.", upload.Path).Then("Try again.")
	}
	return <-result
}

// download is a file's content, whose stream ends when it is closed.
type download struct {
	io.Reader
	stream  *link.Stream
	release func() bool
}

func (d download) Close() error {
	d.release()
	d.stream.Close()
	return nil
}
