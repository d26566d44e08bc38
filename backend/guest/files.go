//go:build unix

package guest

import (
	"paddock/backend/guest/files"
	"paddock/backend/link"
)

func (g *guest) serveFiles(stream *link.Stream, request link.FileRequest) error {
	hello, _ := g.current()
	view := files.View{Workdir: hello.Workdir, Shares: hello.Shares, Confined: g.platform.confined(), Hide: request.Hide}
	return view.Serve(stream, request)
}
