package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"paddock/backend/api"
)

// Storage lists all that the installation keeps, with sizes. The endpoint is one more engine to look in.
func (c *Client) Storage(ctx context.Context, endpoint string) (api.Storage, error) {
	return call[api.Storage](ctx, c, http.MethodGet, local+"/storage?endpoint="+url.QueryEscape(endpoint), nil)
}

// Clean removes what nothing uses, or more, or tells what that would be.
func (c *Client) Clean(ctx context.Context, request api.Clean) (api.Cleaned, error) {
	return call[api.Cleaned](ctx, c, http.MethodPost, local+"/storage/clean", request)
}

// RemoveStored deletes one thing that Storage lists.
func (c *Client) RemoveStored(ctx context.Context, request api.RemoveStored) error {
	return c.do(ctx, http.MethodPost, local+"/storage/remove", request, nil)
}

// DownloadWorkspace writes a workspace that Storage lists to a writer, as a ZIP archive.
func (c *Client) DownloadWorkspace(ctx context.Context, id string, to io.Writer) error {
	return c.transfer(ctx, http.MethodGet, local+"/storage/workspaces/"+url.PathEscape(id)+"/zip", nil, 0, to)
}

// SaveImage stores a sandbox's system files as an image for new ones.
func (c *Client) SaveImage(ctx context.Context, name string, request api.SaveImage) (api.SavedImage, error) {
	return call[api.SavedImage](ctx, c, http.MethodPost, sandboxPath(name)+"/image", request)
}

// SavedImages lists the images that were saved from sandboxes; "" is the service's own engine.
func (c *Client) SavedImages(ctx context.Context, endpoint string) ([]api.SavedImage, error) {
	return call[[]api.SavedImage](ctx, c, http.MethodGet, local+"/saved-images?endpoint="+url.QueryEscape(endpoint), nil)
}

// StorageUnmeasured is Storage at once, without the sizes that take a walk of files.
func (c *Client) StorageUnmeasured(ctx context.Context, endpoint string) (api.Storage, error) {
	return call[api.Storage](ctx, c, http.MethodGet, local+"/storage?unmeasured=true&endpoint="+url.QueryEscape(endpoint), nil)
}
