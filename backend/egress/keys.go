package egress

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"

	"paddock/backend/secret"
)

// keyring is the keys that belong to the host of one request.
type keyring []secret.Secret

// insert puts the keys in place of their placeholders, in headers only: a key
// in a path or a body could be stored where the agent can read it back.
func (k keyring) insert(header http.Header) {
	if len(k) == 0 {
		return
	}
	for _, values := range header {
		for i := range values {
			for _, key := range k {
				values[i] = strings.ReplaceAll(values[i], secret.Placeholder(key.Env), key.Value)
			}
		}
	}
	// The reply must be whole and readable, for conceal.
	header.Set("Accept-Encoding", "identity")
	header.Del("Range") // a key could be fetched in pieces
	if !strings.EqualFold(header.Get("Upgrade"), "websocket") {
		header.Del("Upgrade")
		header.Del("Connection")
	}
}

func (k keyring) mask() *strings.Replacer {
	var pairs []string
	for _, key := range k {
		pairs = append(pairs, key.Value, secret.Placeholder(key.Env))
	}
	return strings.NewReplacer(pairs...)
}

// conceal takes the keys out of a reply that echoes them.
func (k keyring) conceal(response *http.Response) error {
	if len(k) == 0 {
		return nil
	}
	mask := k.mask()
	maskHeader(mask, response.Header)
	response.Header.Del("Accept-Ranges")
	if response.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	if response.ContentLength == 0 || response.StatusCode == http.StatusNoContent || response.StatusCode == http.StatusNotModified || response.Request.Method == http.MethodHead {
		response.Body.Close()
		response.Body, response.Trailer = http.NoBody, nil
		return nil
	}
	body := &concealed{ReadCloser: response.Body, source: response.Body, keys: k, mask: mask, response: response}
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

func maskHeader(mask *strings.Replacer, header http.Header) {
	for _, values := range header {
		for i := range values {
			values[i] = mask.Replace(values[i])
		}
	}
}

// interimWriter masks the headers of 1xx replies, which conceal never sees.
type interimWriter struct {
	http.ResponseWriter
	keys keyring
}

func (w interimWriter) WriteHeader(status int) {
	if status < http.StatusOK {
		maskHeader(w.keys.mask(), w.Header())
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
	mask     *strings.Replacer
	response *http.Response

	held, ready []byte
	err         error
}

func (c *concealed) Read(buffer []byte) (int, error) {
	for len(c.ready) == 0 && c.err == nil {
		var n int
		n, c.err = c.source.Read(buffer)
		text := []byte(c.mask.Replace(string(c.held) + string(buffer[:n])))
		cut := len(text)
		if !errors.Is(c.err, io.EOF) {
			cut -= c.unfinished(text)
		}
		c.ready, c.held = text[:cut], text[cut:]
	}
	n := copy(buffer, c.ready)
	if c.ready = c.ready[n:]; len(c.ready) > 0 || c.err == nil {
		return n, nil
	}
	clear(c.response.Trailer) // they could echo a key too
	return n, c.err
}

// unfinished is the length of the longest end of text that a key starts with.
func (c *concealed) unfinished(text []byte) int {
	longest := 0
	for _, key := range c.keys {
		value := []byte(key.Value)
		for size := min(len(value)-1, len(text)); size > longest; size-- {
			if bytes.HasSuffix(text, value[:size]) {
				longest = size
			}
		}
	}
	return longest
}
