package server

import (
	"context"
	"io"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/folder/browse"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
)

const (
	filesPath   = sandboxes + "/{name}/files"
	octetStream = "application/octet-stream"
	// A browser shows a refusal only if its upload was read to the end.
	maxDrained = 1 << 30
)

type filePath struct {
	Name string `path:"name"`
	Path string `query:"path" doc:"Inside the sandbox: absolute, under ~, or relative to the working directory."`
}

type fileList struct {
	Name    string `path:"name"`
	Path    string `query:"path" doc:"Inside the sandbox: absolute, under ~, or relative to the working directory."`
	Omitted bool   `query:"omitted" doc:"Also walk the folder, for what a download of it leaves out."`
}

type fileStart struct {
	Name  string `path:"name"`
	Path  string `query:"path" required:"true"`
	Limit int64  `query:"limit" minimum:"0" doc:"Only this many bytes from its start."`
}

type fileUpload struct {
	Name       string `path:"name"`
	Path       string `query:"path" required:"true"`
	Replace    bool   `query:"replace" doc:"Without it, a name that is taken is a conflict."`
	Executable bool   `query:"executable"`

	content io.Reader
	size    int64
	browser bool
}

// Resolve takes the body as a stream, which huma would otherwise read into memory.
func (in *fileUpload) Resolve(ctx huma.Context) []error {
	size, err := strconv.ParseInt(ctx.Header("Content-Length"), 10, 64)
	if err != nil {
		return []error{&huma.ErrorDetail{Location: "Content-Length", Message: "an upload must state its size"}}
	}
	in.content, in.size, in.browser = ctx.BodyReader(), size, ctx.Header("Origin") != ""
	return nil
}

func (s *Server) routeFiles() {
	handle(s, "listFiles", "GET "+filesPath, s.listFiles)
	perform(s, "makeFolder", "POST "+filesPath+"/folders", func(ctx context.Context, in *namedWith[api.NewFolder]) error {
		remote, err := s.files(ctx, in.Name)
		if err != nil {
			return err
		}
		return remote.MakeFolder(ctx, in.Body.Path)
	})
	perform(s, "uploadFile", "PUT "+filesPath+"/content", s.uploadFile)
	s.api.OpenAPI().Paths[filesPath+"/content"].Put.RequestBody = &huma.RequestBody{Required: true, Content: binaryContent()}
	download(s, "downloadFile", "GET "+filesPath+"/content", s.downloadFile)
	download(s, "downloadFolder", "GET "+filesPath+"/zip", s.downloadFolder)
}

func (s *Server) listFiles(ctx context.Context, in *fileList) (api.FileListing, error) {
	remote, err := s.files(ctx, in.Name)
	if err != nil {
		return api.FileListing{}, err
	}
	listing, err := remote.List(ctx, in.Path)
	if err != nil || !in.Omitted {
		return listing, err
	}
	all, err := browse.Walk(ctx, remote.List, listing)
	listing.Omitted = browse.Omitted(all)
	return listing, err
}

func (s *Server) downloadFile(ctx context.Context, in *fileStart) (func(huma.Context) error, error) {
	remote, err := s.files(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	content, size, err := remote.Read(ctx, in.Path, in.Limit)
	return func(response huma.Context) error {
		defer content.Close()
		response.SetHeader("Content-Length", strconv.FormatInt(size, 10))
		_, err := io.Copy(response.BodyWriter(), content)
		return err
	}, err
}

func (s *Server) downloadFolder(ctx context.Context, in *filePath) (func(huma.Context) error, error) {
	remote, err := s.files(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	top, err := remote.List(ctx, in.Path)
	if err != nil {
		return nil, err
	}
	all, err := browse.Walk(ctx, remote.List, top)
	return func(response huma.Context) error { return remote.Zip(ctx, all, response.BodyWriter()) }, err
}

func (s *Server) uploadFile(ctx context.Context, in *fileUpload) error {
	remote, err := s.files(ctx, in.Name)
	if err == nil {
		err = remote.Write(ctx, api.FileUpload{Path: in.Path, Size: in.size, Replace: in.Replace, Executable: in.Executable}, in.content)
	}
	if err != nil && in.browser && in.size <= maxDrained {
		_, _ = io.Copy(io.Discard, in.content) // it may be gone
	}
	return err
}

func (s *Server) files(ctx context.Context, name string) (browse.Remote, error) {
	f, err := sandbox.Find[*commands.Feature](s.Sandboxes, name)
	if err != nil {
		return browse.Remote{}, err
	}
	return f.Files(ctx)
}
