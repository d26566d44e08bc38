package link

import "encoding/binary"

// What the service asks of a guest about the project's set-up, which outlives the link.
const (
	OpStartSetup  Op = "startSetup"  // Setup → nothing
	OpFollowSetup Op = "followSetup" // a run's id → frames of Tail, api.Exit; not_found for a run that this guest did not start
	OpKillSetup   Op = "killSetup"   // a run's id → nothing, once it has ended
)

// Setup starts a run of the project's set-up.
type Setup struct {
	Run  string   `json:"run"`
	Argv []string `json:"argv"`
	Env  []string `json:"env,omitempty"`
	Root bool     `json:"root,omitempty"` // for unpacking an earlier result
}

// MaxTail is how much of its output a Tail hands on.
const MaxTail = 512 << 10

// Tail is the end of a long output, and where in the whole it starts.
type Tail struct {
	Start int64  `json:"start"`
	Bytes []byte `json:"bytes"`
}

// End is the size of the whole output.
func (t *Tail) End() int64 { return t.Start + int64(len(t.Bytes)) }

// Append adds output, and forgets the oldest when it holds twice MaxTail.
func (t *Tail) Append(output []byte) {
	if t.Bytes = append(t.Bytes, output...); len(t.Bytes) > 2*MaxTail {
		*t = t.Since(0)
	}
}

// Since copies what follows a position, or as much of its end as is kept.
func (t *Tail) Since(position int64) Tail {
	start := min(max(position, t.Start, t.End()-MaxTail), t.End())
	return Tail{start, append([]byte(nil), t.Bytes[start-t.Start:]...)}
}

// Frame encodes a Tail for Merge.
func (t *Tail) Frame() []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(t.Start)), t.Bytes...)
}

// Merge adds what is new in a frame. After a gap, only the frame is kept.
func (t *Tail) Merge(frame []byte) {
	const header, farthest = 8, 1 << 50
	if len(frame) < header || binary.BigEndian.Uint64(frame) > farthest {
		return
	}
	piece := Tail{int64(binary.BigEndian.Uint64(frame)), frame[header:]}
	if piece.Start > t.End() {
		*t = Tail{Start: piece.Start}
	}
	t.Append(piece.Bytes[min(t.End(), piece.End())-piece.Start:])
}
