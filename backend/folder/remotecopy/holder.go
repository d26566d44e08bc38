package remotecopy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"paddock/backend/api"
	"paddock/backend/git/transfer"
)

// holder makes the calls about one copy.
type holder struct {
	server Server
	entry  entry
}

func (h holder) path(route string) string {
	query := url.Values{"folder": {h.entry.Folder}, "sent": {h.entry.ID}}
	return "/v1/" + api.Local + "/transfers/" + url.PathEscape(h.entry.Sandbox) + "/" + route + "?" + query.Encode()
}

func (h holder) stream(ctx context.Context, method, path, contentType string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := h.server.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func (h holder) ask(ctx context.Context, route string, question any) (io.ReadCloser, error) {
	encoded, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	return h.stream(ctx, http.MethodPost, h.path(route), "application/json", bytes.NewReader(encoded))
}

func (h holder) Offer(ctx context.Context, parcel api.Parcel) (wanted api.Wanted, err error) {
	err = h.server.Call(ctx, http.MethodPost, h.path("offer"), parcel, &wanted)
	return wanted, err
}

func (h holder) Put(ctx context.Context, purpose api.OfferPurpose, objects io.Reader) error {
	answer, err := h.stream(ctx, http.MethodPut, h.path("objects")+"&purpose="+string(purpose), "application/octet-stream", objects)
	if err != nil {
		return err
	}
	return answer.Close()
}

func (h holder) Survey(ctx context.Context) (survey api.Survey, err error) {
	err = h.server.Call(ctx, http.MethodGet, h.path("survey"), nil, &survey)
	return survey, err
}

func (h holder) Get(ctx context.Context, hashes []byte) (io.ReadCloser, error) {
	return h.ask(ctx, "fetch", api.Wanted{Objects: hashes})
}

func (h holder) inside(_ context.Context, outside bool, use func(transfer.Run) error) error {
	return use(func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error {
		return h.run(ctx, api.GitCall{Args: argv[1:], Shell: argv[0] == "sh", Outside: outside}, input, output)
	})
}

func (h holder) alter(_ context.Context, use func(transfer.Run) error) error {
	return use(func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error {
		return h.run(ctx, api.GitCall{Args: argv[1:], Shell: argv[0] == "sh", Write: true}, input, output)
	})
}

func (h holder) run(ctx context.Context, call api.GitCall, input io.Reader, output io.Writer) (err error) {
	if input != nil {
		if call.Input, err = io.ReadAll(input); err != nil {
			return err
		}
	}
	answer, err := h.ask(ctx, "git", call)
	if err != nil {
		return err
	}
	defer answer.Close()
	if err = transfer.Collect(answer, output); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the connection to the server was lost")
	}
	return err
}
