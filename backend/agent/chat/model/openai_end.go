package model

import (
	"bytes"
	"io"
	"net/http"

	"github.com/openai/openai-go/v3/option"
)

// endMarker tells a stream that ended from one that was cut, for servers that give
// no finish reason. The SDK treats its closing line and a closed connection alike.
type endMarker struct {
	io.ReadCloser
	tail []byte
	seen bool
}

func (m *endMarker) watch(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err == nil {
		m.ReadCloser, response.Body = response.Body, m
	}
	return response, err
}

func (m *endMarker) Read(into []byte) (int, error) {
	count, err := m.ReadCloser.Read(into)
	m.tail = append(m.tail, into[:count]...)
	m.seen = m.seen || bytes.Contains(m.tail, []byte("\ndata: [DONE]")) || bytes.Contains(m.tail, []byte("\ndata:[DONE]"))
	m.tail = m.tail[max(0, len(m.tail)-16):]
	return count, err
}
