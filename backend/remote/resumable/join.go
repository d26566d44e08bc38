package resumable

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"paddock/backend/api"
)

// Path is the route that turns a connection into a session.
const Path = "/v1/trunk"

// The protocol's name changes if two releases cannot share a session.
const (
	protocol       = "paddock-trunk/1"
	idHeader       = "Paddock-Trunk"
	receivedHeader = "Paddock-Received"
	// DeviceHeader tells apart the devices that come by SSH, which have no token.
	DeviceHeader = "Paddock-Device"
	maxGreeting  = 64 << 10
)

type buffered struct {
	io.Reader
	io.WriteCloser
}

// Join asks a server for a session over conn, and resumes old if the server still
// has that. Otherwise old, which may be nil, is closed. A refusal is an *api.Error.
func Join(ctx context.Context, conn io.ReadWriteCloser, header http.Header, old *Session) (t *Session, lost <-chan struct{}, err error) {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	defer func() {
		if err != nil {
			conn.Close()
		}
	}()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://paddock"+Path, nil) // the address is valid
	request.Header = header.Clone()
	request.Header.Set("Connection", "Upgrade")
	request.Header.Set("Upgrade", protocol)
	if old != nil && !old.Closed() {
		request.Header.Set(idHeader, old.id)
		request.Header.Set(receivedHeader, strconv.FormatUint(old.line.detach(), 10))
	}
	response, rest, err := Exchange(conn, request) //nolint:bodyclose // a switch of protocols has none
	if err != nil {
		return nil, nil, err
	}
	arrived, err := strconv.ParseUint(response.Header.Get(receivedHeader), 10, 64)
	if err != nil || response.StatusCode != http.StatusSwitchingProtocols {
		return nil, nil, errOutOfStep
	}
	if t = old; old == nil || old.Closed() || old.id != response.Header.Get(idHeader) {
		if t = newDeviceEnd(response.Header.Get(idHeader)); old != nil {
			old.Close()
		}
	}
	if lost, err = t.line.attach(buffered{rest, conn}, arrived); err != nil {
		t.Close()
		return nil, nil, err
	}
	return t, lost, nil
}

// Exchange makes one small call on a bare connection, and also returns what follows the answer.
func Exchange(conn io.ReadWriter, request *http.Request) (*http.Response, io.Reader, error) {
	if err := request.Write(conn); err != nil {
		return nil, nil, err
	}
	limited := &io.LimitedReader{R: conn, N: maxGreeting}
	reader := bufio.NewReader(limited)
	response, err := http.ReadResponse(reader, request)
	if err != nil {
		return nil, nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, nil, Refusal(response)
	}
	return response, io.MultiReader(io.LimitReader(reader, int64(reader.Buffered())), conn), nil
}

// Refusal reads the failure that a server has answered with.
func Refusal(response *http.Response) *api.Error {
	failure := new(api.Error)
	if json.NewDecoder(io.LimitReader(response.Body, maxGreeting)).Decode(failure) != nil || failure.Message == "" {
		return api.Errorf(api.CodeUnavailable, "The server answered with status %d, and not as Paddock does.", response.StatusCode).
			Then("Check its address.")
	}
	return failure
}
