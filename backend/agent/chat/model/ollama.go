package model

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const windowTimeout = 3 * time.Second

// mayBeOllama keeps the question from hosted models, which all have a key.
func mayBeOllama(server Server) bool {
	return strings.HasSuffix(server.BaseURL, ":11434/v1") || server.Key == "" && strings.HasSuffix(server.BaseURL, "/v1")
}

// Window asks Ollama, which cuts a prompt that is too long and says nothing. It knows once the model is loaded.
func (c *compatible) Window(ctx context.Context) int64 {
	if c.window > 0 || !c.ollama {
		return c.window
	}
	loaded := c.loadedModels(ctx)
	c.ollama = loaded.IsArray()
	for _, model := range loaded.Array() {
		if name := model.Get("name").Str; strings.EqualFold(name, c.server.Model) || strings.EqualFold(name, c.server.Model+":latest") {
			c.window = model.Get("context_length").Int()
		}
	}
	return c.window
}

func (c *compatible) loadedModels(ctx context.Context) (none gjson.Result) {
	ctx, cancel := context.WithTimeout(ctx, windowTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.server.BaseURL, "/v1")+"/api/ps", nil)
	if err != nil {
		return none
	}
	response, err := c.Do(request)
	if err != nil {
		return none
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // a part names no window
	return gjson.GetBytes(content, "models")
}
