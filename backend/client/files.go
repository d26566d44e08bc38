package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
)

var errBrokeOff = api.Errorf(api.CodeLost, "The download broke off: a file changed or cannot be read, or the sandbox stopped.").
	Then("Try again.")

func filesPath(name, route, path string) string {
	return sandboxPath(name) + "/files" + route + "?path=" + url.QueryEscape(path)
}

// Files lists a folder in a sandbox, or describes a file.
func (c *Client) Files(ctx context.Context, name, path string) (api.FileListing, error) {
	return call[api.FileListing](ctx, c, http.MethodGet, filesPath(name, "", path), nil)
}

// MakeFolder makes a folder in a sandbox, with those above it.
func (c *Client) MakeFolder(ctx context.Context, name, path string) error {
	return c.do(ctx, http.MethodPost, sandboxPath(name)+"/files/folders", api.NewFolder{Path: path}, nil)
}

// Upload makes a file in a sandbox of the next upload.Size bytes of content.
func (c *Client) Upload(ctx context.Context, name string, upload api.FileUpload, content io.Reader) error {
	path := filesPath(name, "/content", upload.Path) + "&replace=" + strconv.FormatBool(upload.Replace) +
		"&executable=" + strconv.FormatBool(upload.Executable)
	if content = io.LimitReader(content, upload.Size); upload.Size == 0 {
		content = http.NoBody
	}
	return c.transfer(ctx, http.MethodPut, path, content, upload.Size, io.Discard)
}

// Download writes a sandbox's file to a writer.
func (c *Client) Download(ctx context.Context, name, path string, to io.Writer) error {
	return c.transfer(ctx, http.MethodGet, filesPath(name, "/content", path), nil, 0, to)
}

// DownloadZip writes a sandbox's folder to a writer, as a ZIP archive.
func (c *Client) DownloadZip(ctx context.Context, name, path string, to io.Writer) error {
	return c.transfer(ctx, http.MethodGet, filesPath(name, "/zip", path), nil, 0, to)
}

// transfer is a call whose bodies are streamed. A writer's own error is returned as it is.
func (c *Client) transfer(ctx context.Context, method, path string, content io.Reader, size int64, to io.Writer) error {
	defer c.tell(method, path)()
	request, err := http.NewRequestWithContext(ctx, method, base+path, content)
	if err != nil {
		return err
	}
	request.ContentLength = size
	request.Header.Set(api.ClientHeader, c.kind)
	response, err := c.http.Do(request)
	if err != nil {
		return transportError(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		failure := api.Errorf(api.CodeInternal, "The service answered %s.", response.Status)
		_ = json.NewDecoder(response.Body).Decode(failure) // the status stands if there are no better words
		return failure
	}
	_, err = io.Copy(to, wordedBody{ctx, response.Body})
	return err
}

type wordedBody struct {
	ctx  context.Context
	body io.Reader
}

func (w wordedBody) Read(data []byte) (int, error) {
	n, err := w.body.Read(data)
	switch {
	case err == nil || err == io.EOF:
		return n, err
	case w.ctx.Err() != nil:
		return n, w.ctx.Err()
	}
	return n, errBrokeOff
}
