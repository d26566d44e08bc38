package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"paddock/backend/agent"
)

// ModelKey is the only key that the Model accepts.
const ModelKey = "sk-ant-made-up-0123456789abcdefghijklmnop"

// A prompt scripts the Model: "call TOOL {arguments}", "run `command`" for the agent's shell tool,
// or "please hang", "please fail" or "please recall".
var script = regexp.MustCompile("(?m)call ([\\w-]+) (\\{.*\\})|run `(.*)`|please (hang|fail|recall)")

var memorable = regexp.MustCompile(`You work in the Paddock sandbox (\w+)|(motto-\w+)`)

type object = map[string]any

// heard is a text of the user's, or a tool's result, since the model last spoke.
type heard struct {
	text   string
	result bool
}

// conversation is a request in one provider's form.
type conversation interface {
	// news is what the model has to answer, and which of the tools on offer runs commands.
	news() (news []heard, tools []string)
	// answer calls a tool with the arguments in text or, with no tool, says text.
	answer(w http.ResponseWriter, call int64, tool, text string)
}

// shellTools has the argument that holds the command, by each agent's name for the tool.
var shellTools = map[string]string{"Bash": "command", "bash": "command", "run_shell_command": "command", "exec_command": "cmd"}

// codeTool is how Codex offers its tools to newer models: they write JavaScript that calls them.
const codeTool = "exec"

// StartModel starts a scripted model that speaks Anthropic's Messages, OpenAI's Responses and
// Google's GenerateContent on the loopback. It calls the tool that the prompt names, and then
// repeats the tool's result after "The tool said:". Told to recall, it touches a file named for
// the sandbox that it was told of, and one for each word in the request that begins with "motto-".
func StartModel() *httptest.Server {
	var calls atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var talk conversation
		switch path := request.URL.Path; {
		case path == "/v1/messages":
			talk = &messagesRequest{}
		case path == "/v1/responses":
			talk = &responsesRequest{}
		case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
			talk = &contentRequest{stream: strings.Contains(path, ":stream")}
		default:
			http.NotFound(w, request)
			return
		}
		keys := []string{
			request.Header.Get("x-api-key"), request.Header.Get("x-goog-api-key"),
			strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "),
		}
		if !slices.Contains(keys, ModelKey) {
			refuse(w, http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
			return
		}
		body, err := io.ReadAll(request.Body)
		if err != nil || json.Unmarshal(body, talk) != nil {
			refuse(w, http.StatusBadRequest, "invalid_request_error", "not JSON")
			return
		}
		news, tools := talk.news()
		switch tool, text, wish := nextMove(news, tools); wish {
		case "hang":
			<-request.Context().Done()
		case "fail":
			refuse(w, http.StatusBadRequest, "invalid_request_error", "scripted-failure")
		case "recall":
			words := "touch recalled"
			for _, match := range memorable.FindAllSubmatch(body, -1) {
				words += " " + string(match[1]) + string(match[2])
			}
			tool, text, _ = nextMove([]heard{{text: "run `" + words + "`"}}, tools)
			fallthrough
		default:
			talk.answer(w, calls.Add(1), tool, text)
		}
	}))
}

func refuse(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": kind, "message": message}})
}

func nextMove(news []heard, tools []string) (tool, text, wish string) {
	for _, last := range slices.Backward(news) {
		// An agent may put an interrupted prompt back before the next.
		var match []string
		if matches := script.FindAllStringSubmatch(last.text, -1); matches != nil {
			match = matches[len(matches)-1]
		}
		switch {
		case len(tools) == 0: // a request on the side, as for a title
		case last.result:
			return "", "The tool said: " + last.text, ""
		case match == nil || strings.Contains(last.text, "<system-reminder>"):
		case match[3] == "":
			return match[1], match[2], match[4]
		default:
			for _, tool := range tools {
				if argument, runs := shellTools[tool]; runs {
					arguments, _ := json.Marshal(object{argument: match[3]})
					return tool, string(arguments), ""
				}
			}
			if slices.Contains(tools, codeTool) {
				command, _ := json.Marshal(match[3])
				return codeTool, fmt.Sprintf("text((await tools.exec_command({cmd: %s})).output)", command), ""
			}
			return "", fmt.Sprint("None of these runs commands: ", tools), ""
		}
	}
	return "", "Nothing to do.", ""
}

func streamEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
}

// DenyAgentHosts keeps the agents under test from their makers' real servers, which a sandbox may reach by default.
func (c *Computer) DenyAgentHosts() error {
	var hosts []string
	for _, definition := range agent.All() {
		hosts = append(hosts, definition.Hosts...)
	}
	slices.Sort(hosts)
	for _, host := range slices.Compact(hosts) {
		if _, err := c.Output("paddock", "net", "deny", "--global", host); err != nil {
			return err
		}
	}
	return nil
}
