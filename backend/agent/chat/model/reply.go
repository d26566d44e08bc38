package model

import (
	"strings"

	"paddock/backend/api"
)

// The limits of one reply.
const (
	maxReplyBytes = 4 << 20
	maxBlocks     = 200
)

// Ending says why a reply is over.
type Ending int

// The endings.
const (
	Complete Ending = iota
	OutOfTokens
	OutOfContext
	Refused
)

// Reply is the model's answer to one Request.
type Reply struct {
	Blocks  []*Block
	Ending  Ending
	Refusal string
	// Tokens are zero if the server does not count.
	Tokens api.ChatTokens

	grew func(int, *Block)
	size int
}

// Block is a Part as it arrives.
type Block struct {
	Part
	index int
	text  strings.Builder
}

func (r *Reply) begin(part Part) *Block {
	block := &Block{Part: part, index: len(r.Blocks)}
	r.Blocks = append(r.Blocks, block)
	r.size += len(part.Seal) + len(part.ID) + len(part.Tool)
	return block
}

func (r *Reply) add(block *Block, text string) {
	r.size += len(text)
	block.text.WriteString(text)
	block.Text = block.text.String()
	if r.tooLarge() == nil {
		r.grew(block.index, block)
	}
}

func (r *Reply) tooLarge() error {
	if r.size <= maxReplyBytes && len(r.Blocks) <= maxBlocks {
		return nil
	}
	return final(api.CodeTooLarge, "The model's reply went over the limit of 4 MB and 200 parts.", "Ask again, or choose another model.")
}
