//go:build unix

package guest

import (
	"paddock/backend/folder/browse"
	"paddock/backend/link"
)

func (g *guest) serveFiles(stream *link.Stream, request link.FileRequest) error {
	hello, _ := g.setting()
	return browse.View{Workdir: hello.Workdir, Shares: hello.Shares, Confined: g.place.confined(), Hide: request.Hide}.Serve(stream, request)
}
