package egress

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
)

// conceal takes the keys out of a reply that echoes them.
func (k *keyring) conceal(response *http.Response) error {
	if len(*k) == 0 {
		return nil
	}
	mask := k.mask()
	maskHeader(mask, response.Header)
	response.Header.Del("Accept-Ranges")
	if response.StatusCode == http.StatusSwitchingProtocols {
		if socket, ok := response.Body.(io.ReadWriteCloser); ok {
			response.Body = &blanked{ReadWriteCloser: socket, keys: *k}
		}
		return nil
	}
	if response.ContentLength == 0 || response.StatusCode == http.StatusNoContent || response.StatusCode == http.StatusNotModified || response.Request.Method == http.MethodHead {
		response.Body.Close()
		response.Body, response.Trailer = http.NoBody, nil
		return nil
	}
	body := &concealed{ReadCloser: response.Body, source: response.Body, keys: *k, mask: mask, response: response}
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
	keys *keyring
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
		text := buffer[:n]
		if len(c.held) > 0 {
			text = append(c.held, text...)
		}
		if c.keys.in(text) {
			text = []byte(c.mask.Replace(string(text)))
		}
		cut := len(text)
		if !errors.Is(c.err, io.EOF) {
			cut -= c.keys.unfinished(text)
		}
		c.ready, c.held = text[:cut], bytes.Clone(text[cut:])
	}
	n := copy(buffer, c.ready)
	if c.ready = c.ready[n:]; len(c.ready) > 0 || c.err == nil {
		return n, nil
	}
	maskHeader(c.mask, c.response.Trailer)
	return n, c.err
}

func (k keyring) in(text []byte) bool {
	return slices.ContainsFunc(k, func(key swap) bool { return bytes.Contains(text, []byte(key.real)) })
}

// unfinished is the length of the longest end of text that a key starts with.
func (k keyring) unfinished(text []byte) int {
	longest := 0
	for _, key := range k {
		value := []byte(key.real)
		for size := min(len(value)-1, len(text)); size > longest; size-- {
			if bytes.HasSuffix(text, value[:size]) {
				longest = size
			}
		}
	}
	return longest
}

// The start of a key that is shorter than this is likely to be ordinary text.
const minBlanked = 16

// blanked is a WebSocket without the keys. A frame states its length and must
// not be held back, so a key is overwritten where it stands.
type blanked struct {
	io.ReadWriteCloser
	keys keyring
	tail []byte // the start of a key that the last read ended with
}

func (b *blanked) Read(buffer []byte) (int, error) {
	n, err := b.ReadWriteCloser.Read(buffer)
	text, before := slices.Concat(b.tail, buffer[:n]), len(b.tail)
	blank := func(from, to int) {
		copy(buffer[max(from-before, 0):], bytes.Repeat([]byte("*"), max(to-max(from, before), 0)))
	}
	for _, key := range b.keys {
		for from := 0; ; from++ {
			at := bytes.Index(text[from:], []byte(key.real))
			if at < 0 {
				break
			}
			from += at
			blank(from, from+len(key.real))
		}
	}
	started := b.keys.unfinished(text)
	if started >= minBlanked {
		blank(len(text)-started, len(text))
	}
	b.tail = bytes.Clone(text[len(text)-started:])
	return n, err
}
