// Package chatmodel is a scripted model on the loopback. It speaks Anthropic's and OpenAI's APIs,
// and is as strict about a history as they are.
package chatmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// What the Server says of its model, if asked in Anthropic's way.
const (
	Window    = 1000
	MaxTokens = 20_000
)

// Call is a use of a tool, with its arguments as the model writes them.
type Call struct{ Tool, Arguments string }

// End is how a Reply's stream ends.
type End int

// The ends.
const (
	Whole End = iota
	OutOfTokens
	OutOfContext
	Refusal
	// Closed ends the response cleanly but early, and Reset breaks the connection.
	Closed
	Reset
	// Overloaded is an error event inside the stream.
	Overloaded
	// Hang waits until the client leaves.
	Hang
)

// Reply is one move of the script.
type Reply struct {
	Thinking, Text string
	Calls          []Call
	End            End
	// Input is the count of uncached tokens; 100 by default. Another 50 are read from the cache, and 10 written.
	Input int
	// Sloppy leaves out ids, indexes, usage and the finish reason, as some compatible servers do.
	Sloppy bool
	// With a Status, the Header and Body are sent in place of a stream.
	Status int
	Header map[string]string
	Body   string
}

// Request is one that the Server got.
type Request struct {
	Path   string
	Header http.Header
	Body   gjson.Result
	Time   time.Time
}

// Server plays its script, one Reply to each request. Its base URL is URL for Anthropic, and URL/v1 for OpenAI.
type Server struct {
	*httptest.Server
	// Models are those that it lists.
	Models []string
	// OllamaWindow, if set, is the context of its first model, which it names as Ollama does once it has had a request.
	OllamaWindow int

	mu       sync.Mutex
	script   []Reply
	requests []Request
}

// Start starts a Server.
func Start(script ...Reply) *Server {
	s := &Server{Models: []string{"scripted"}, script: script}
	s.Server = httptest.NewServer(s)
	return s
}

// Then adds to the script.
func (s *Server) Then(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests lists all but those that ask about models.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Error is the body of an error, as both providers shape it.
func Error(kind, message string) string {
	return encode(object{"type": "error", "error": object{"type": kind, "message": message}})
}

type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if strings.HasPrefix(request.URL.Path, "/v1/models") {
		s.describe(w, request.URL.Path)
		return
	}
	if request.URL.Path == "/api/ps" {
		s.listLoaded(w)
		return
	}
	content, _ := io.ReadAll(request.Body)
	body, check, play := gjson.ParseBytes(content), checkOpenAI, playOpenAI
	switch {
	case request.URL.Path == "/v1/messages":
		check, play = checkAnthropic, playAnthropic
	case request.URL.Path == "/v1/responses":
		check, play = checkResponses, playResponses
	case request.Host == OpenAIHost && body.Get("tools").Exists():
		check = func(gjson.Result) string { return UseResponses }
	}
	reply, number := s.next(Request{request.URL.Path, request.Header, body, time.Now()}, check(body))
	if reply.Status != 0 {
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	play(&stream{w, request, number}, body, reply)
}

func (s *Server) listLoaded(w http.ResponseWriter) {
	switch {
	case s.OllamaWindow == 0:
		w.WriteHeader(http.StatusNotFound)
	case len(s.Requests()) == 0:
		fmt.Fprint(w, `{"models": []}`)
	default:
		fmt.Fprint(w, encode(object{"models": []object{{"name": s.Models[0] + ":latest", "context_length": s.OllamaWindow}}}))
	}
}

func (s *Server) describe(w io.Writer, path string) {
	if path != "/v1/models" {
		thinking := object{"types": object{"adaptive": object{"supported": true}}}
		fmt.Fprint(w, encode(object{"max_input_tokens": Window, "max_tokens": MaxTokens, "capabilities": object{"thinking": thinking}}))
		return
	}
	data := []object{}
	for _, id := range s.Models {
		data = append(data, object{"id": id})
	}
	fmt.Fprint(w, encode(object{"data": data}))
}

func (s *Server) next(request Request, fault string) (reply Reply, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests = append(s.requests, request); fault == "" && len(s.script) == 0 {
		fault = "the script has ended"
	}
	if fault != "" {
		return Reply{Status: http.StatusBadRequest, Body: Error("invalid_request_error", fault)}, 0
	}
	reply, s.script = s.script[0], s.script[1:]
	return reply, len(s.requests)
}

type stream struct {
	w       http.ResponseWriter
	request *http.Request
	number  int
}

func (s *stream) send(head, data string) {
	fmt.Fprintf(s.w, "%sdata: %s\n\n", head, data)
	_ = http.NewResponseController(s.w).Flush()
}

// breaks ends the stream early, if the script says so.
func (s *stream) breaks(end End, errorHead string) bool {
	switch end {
	case Reset:
		panic(http.ErrAbortHandler)
	case Overloaded:
		s.send(errorHead, Error("overloaded_error", "Overloaded"))
	case Hang:
		<-s.request.Context().Done()
	default:
	}
	return end >= Closed
}

// halves splits a text, so that a client must join it.
func halves(text string) []string {
	if text == "" {
		return nil
	}
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}
