package relay

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"
)

// conceal takes the keys out of a reply that echoes them.
func (k *keyring) conceal(response *http.Response) error {
	if len(*k) == 0 {
		return nil
	}
	k.maskHeader(response.Header)
	response.Header.Del("Accept-Ranges")
	if response.StatusCode == http.StatusSwitchingProtocols {
		if socket, ok := response.Body.(io.ReadWriteCloser); ok {
			response.Body = &blanked{ReadWriteCloser: socket, keys: *k}
		}
		return nil
	}
	if response.ContentLength == 0 || response.StatusCode == http.StatusNoContent ||
		response.StatusCode == http.StatusNotModified || response.Request.Method == http.MethodHead {
		response.Body.Close()
		response.Body, response.Trailer = http.NoBody, nil
		return nil
	}
	body := &concealed{ReadCloser: response.Body, source: response.Body, keys: *k, response: response}
	switch strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ",")) {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(response.Body)
		if err != nil {
			return err
		}
		body.source = unzipped
	default:
		return errors.New("its reply is compressed in a way that cannot be checked for keys")
	}
	response.Header.Del("Content-Encoding")
	response.Header.Del("Content-Length")
	response.Body, response.ContentLength = body, -1
	return nil
}

func (k keyring) maskHeader(header http.Header) {
	for _, values := range header {
		for i := range values {
			values[i] = k.mask(values[i])
		}
	}
}

// interimWriter masks the headers of 1xx replies, which conceal never sees.
type interimWriter struct {
	http.ResponseWriter
	keys *keyring
}

func (w interimWriter) WriteHeader(status int) {
	if status < http.StatusOK {
		w.keys.maskHeader(w.Header())
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w interimWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// concealed is a body without the keys. It holds back only bytes that may be
// the start of one, so a streamed event passes at once.
type concealed struct {
	io.ReadCloser
	source   io.Reader
	keys     keyring
	response *http.Response

	held, ready []byte
	err         error
}

func (c *concealed) Read(buffer []byte) (int, error) {
	for len(c.ready) == 0 && c.err == nil {
		var n int
		n, c.err = c.source.Read(buffer)
		text := buffer[:n]
		if len(c.held) > 0 {
			text = append(c.held, text...)
		}
		c.ready, c.held = c.keys.replace(text, !errors.Is(c.err, io.EOF))
		c.held = bytes.Clone(c.held)
	}
	n := copy(buffer, c.ready)
	if c.ready = c.ready[n:]; len(c.ready) > 0 || c.err == nil {
		return n, nil
	}
	c.keys.maskHeader(c.response.Trailer)
	return n, c.err
}
