package server

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
)

const conversations = sandboxes + "/{name}/conversations"

func (s *Server) routeChat() {
	type conversation struct {
		Name string `path:"name"`
		ID   string `path:"id"`
	}
	type forSandbox struct {
		Sandbox string `query:"sandbox" doc:"Whose keys count; by default those that every sandbox gets."`
	}
	type newModel struct {
		Sandbox string `query:"sandbox" doc:"Whose key is replaced; by default the one that every sandbox gets."`
		Body    api.SetChatModel
	}
	handle(s, "getChatModel", "GET "+local+"/chat/model", func(_ context.Context, in *forSandbox) (api.ChatAccess, error) {
		return s.Chat.Access(in.Sandbox)
	})
	perform(s, "setChatModel", "PUT "+local+"/chat/model", func(ctx context.Context, in *newModel) error {
		defer s.announceKeys(ctx)
		return s.Chat.SetModel(in.Sandbox, in.Body)
	})
	handle(s, "findChatModels", "POST "+local+"/chat/models", func(ctx context.Context, in *body[api.FindChatModels]) ([]string, error) {
		return s.Chat.Models(ctx, in.Body)
	})
	handle(s, "listConversations", "GET "+conversations, func(_ context.Context, in *named) ([]api.Conversation, error) {
		return s.Chat.List(in.Name)
	})
	register(s, operation("sendChatMessage", "POST "+conversations, 2*api.MaxMessage),
		func(ctx context.Context, in *namedWith[api.ChatMessage]) (api.Conversation, error) {
			return s.Chat.Send(ctx, in.Name, in.Body)
		})
	perform(s, "stopConversation", "POST "+conversations+"/{id}/stop", func(ctx context.Context, in *conversation) error {
		return s.Chat.Stop(ctx, in.Name, in.ID)
	})
	perform(s, "deleteConversation", "DELETE "+conversations+"/{id}", func(ctx context.Context, in *conversation) error {
		return s.Chat.Delete(ctx, in.Name, in.ID)
	})
	s.stream(conversations+"/{id}/events", []any{api.ChatEvent{}}, socket(s.streamConversation))
}

func (s *Server) streamConversation(request *http.Request, conn *websocket.Conn) {
	ctx := conn.CloseRead(request.Context())
	send := func(event api.ChatEvent) error {
		sending, cancel := context.WithTimeout(ctx, eventTimeout)
		defer cancel()
		return wsjson.Write(sending, conn, event)
	}
	var unsent error
	err := s.Chat.Watch(ctx, request.PathValue("name"), request.PathValue("id"), func(update api.ChatUpdate) error {
		unsent = send(api.ChatEvent{Update: &update})
		return unsent
	})
	if err != nil && unsent == nil {
		_ = send(api.ChatEvent{Problem: api.AsError(err)}) // the client may be gone
	}
}
