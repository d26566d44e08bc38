package chat

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"paddock/backend/agent/chat/model"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	longestPause = 5 * time.Minute
	// A rough measure, for servers that do not count.
	bytesPerToken = 4
)

var maxAttempts = map[model.Remedy]int{model.Wait: 8, model.Reconnect: 3}

// ask sends a request until it brings a whole reply. What a failed attempt showed is taken back; what a stopped one showed stays.
func (u *turn) ask(ctx context.Context, request model.Request, shown *replyView) (*model.Reply, error) {
	for attempt := 1; ; attempt++ {
		reply, err := u.client.Stream(ctx, request, shown.grew)
		u.count(request, reply, err == nil)
		failure, failed := errors.AsType[*model.Failure](err)
		if !failed {
			return reply, err
		}
		shown.takeBack()
		if attempt >= maxAttempts[failure.Remedy] {
			return nil, err
		}
		if failure.After > longestPause {
			return nil, failure.Problem.Then("It asks for a wait of %v. Send a message after that.", failure.After.Round(time.Second))
		}
		pause := u.firstPause << (attempt - 1)
		pause = max(failure.After, pause-rand.N(pause/4))
		cause, _, _ := strings.Cut(failure.Problem.Message, " It said:")
		shown := max(time.Second, pause.Round(time.Second))
		u.delay(fmt.Sprintf("%s Trying again in %v (attempt %d of %d).", cause, shown, attempt+1, maxAttempts[failure.Remedy]))
		select {
		case <-time.After(pause):
			u.delay("")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (u *turn) delay(why string) { u.change(func() { u.record.Delay = why }) }

func (u *turn) count(request model.Request, reply *model.Reply, whole bool) {
	used := reply.Tokens
	if whole && used.Input == 0 {
		used = api.ChatTokens{Input: int64(size(request) / bytesPerToken), Estimated: true}
		for _, block := range reply.Blocks {
			used.Output += int64(len(block.Text)+bytesPerToken-1) / bytesPerToken
		}
	}
	u.change(func() {
		total := &u.record.Tokens
		total.Input, total.Cached, total.Output = total.Input+used.Input, total.Cached+used.Cached, total.Output+used.Output
		if total.Estimated = total.Estimated || used.Estimated; whole {
			total.Context = used.Input + used.Output
		}
	})
}

func size(request model.Request) int {
	bytes := len(request.System)
	for _, message := range request.Messages {
		bytes += len(message.User)
		for _, part := range message.Parts {
			bytes += len(part.Text) + len(part.Result)
		}
	}
	return bytes
}

// replyView turns a reply's blocks into items as they arrive. With no turn it shows nothing.
type replyView struct {
	turn *turn
	seqs []int // by the block's index
}

func (s *replyView) grew(index int, block *model.Block) {
	u := s.turn
	if u == nil {
		return
	}
	u.progress(func() {
		if index == len(s.seqs) {
			s.seqs = append(s.seqs, u.add(store.ChatItem{ChatItem: api.ChatItem{Kind: block.Kind}}))
		}
		item := u.edit(s.seqs[index])
		if item.Reply = s.seqs[0]; block.Kind == api.ItemCall {
			item.Call = api.ChatCall{Tool: u.toolName(block), State: api.CallQueued}
		} else {
			item.Text = u.endpoint.hide(block.Text)
		}
	})
}

func (u *turn) toolName(block *model.Block) string {
	if block.Tool == "" {
		return "unnamed"
	}
	return fmt.Sprintf("%.64s", u.endpoint.hide(block.Tool))
}

func (s *replyView) takeBack() {
	if s.turn == nil {
		return
	}
	s.turn.change(func() {
		for _, seq := range s.seqs {
			drop(s.turn.edit(seq))
		}
	})
	s.seqs = nil
}

// keep stores a whole reply, and returns the seq of each of its calls.
func (s *replyView) keep(reply *model.Reply) (calls []int, err error) {
	u, ids := s.turn, map[string]bool{"": true}
	err = u.commit(func() {
		for index, block := range reply.Blocks {
			item := u.edit(s.seqs[index])
			if item.Seal, item.Redacted = block.Seal, block.Redacted; block.Kind != api.ItemCall {
				continue
			}
			if item.CallID = block.ID; ids[block.ID] {
				item.CallID = newID()
			}
			ids[item.CallID] = true
			item.Arguments = u.endpoint.hide(block.Text)
			item.Call.Subject = u.subjectOf(item.Call.Tool, item.Arguments)
			calls = append(calls, item.Seq)
		}
	})
	return calls, err
}
