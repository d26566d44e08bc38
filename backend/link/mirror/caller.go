package mirror

import (
	"errors"
	"io"
)

// caller makes one call at a time, and hears the news that arrives between the replies.
type caller struct {
	*wire
	stream io.Closer
	news   chan struct{}
	// A reply waits in replies, and the reading waits for taken, since content may follow.
	replies chan reply
	taken   chan struct{}
	// ended is closed, with cause set, when the stream has ended.
	ended chan struct{}
	cause error
}

func newCaller(stream io.ReadWriteCloser) *caller {
	c := &caller{
		wire: newWire(stream), stream: stream,
		news: make(chan struct{}, 1), replies: make(chan reply, 1), taken: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	go c.listen()
	return c
}

func (c *caller) listen() {
	defer close(c.ended)
	for {
		var heard reply
		if c.cause = c.decoder.Decode(&heard); c.cause != nil {
			return
		}
		if !heard.News {
			c.replies <- heard
			<-c.taken
			continue
		}
		select {
		case c.news <- struct{}{}:
		default:
		}
	}
}

// Ended is closed when the stream has ended.
func (c *caller) Ended() <-chan struct{} { return c.ended }

// call sends a request with any content, and hands any that follows the reply to read.
func (c *caller) call(asked request, write func(io.Writer) error, read func(io.Reader) error) (answer reply, err error) {
	if c.send(asked, write) != nil {
		c.stream.Close() // the reading tells why
	}
	select {
	case answer = <-c.replies:
	case <-c.ended:
		return answer, c.cause
	}
	if answer.Problem != "" {
		err = errors.New(answer.Problem)
	} else if read != nil {
		if err = read(c.in); err != nil {
			c.stream.Close()
		}
	}
	c.taken <- struct{}{}
	return answer, err
}
