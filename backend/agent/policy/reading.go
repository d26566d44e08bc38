package policy

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds that keep reading quick on any input. A line beyond them asks.
const (
	maxNesting     = 16             // scripts in scripts, and wrappers around wrappers
	maxParserStack = 1000           // frames
	maxWork        = 8 * MaxCommand // bytes, each counted once for every call that it is part of
)

const reasonTooComplex = "The line is too long or too deeply nested to check."

// reading is all that a request would do, as far as its text tells.
type reading struct {
	calls      []*call
	doubts     []doubt
	quotesCode bool // some argument or value holds a substitution as plain text
	work       int
}

// doubt is something that no pattern can cover.
type doubt struct {
	span     span
	severity severity
	reason   string
}

// severity says whether a doubt also stands in the way of checking deny rules.
type severity int

const (
	hasSideEffect severity = iota
	evaluatesText          // runs a substitution, should a value hold one
	hidesCommand
)

// script is a stretch of shell code: the line itself, or text that it hands to a shell.
type script struct {
	*reading
	code   string
	place  span // in the request's command
	quoted bool // code differs from the text at place, so offsets do not carry over
	depth  int

	substitutions []*syntax.CmdSubst // those that the walk has entered, innermost last
}

func read(req Request) *reading {
	line := &reading{}
	whole := &script{reading: line, code: req.Command, place: span{0, len(req.Command)}}
	for _, name := range slices.Sorted(maps.Keys(req.Env)) {
		whole.checkVariable(name, req.Env[name], span{})
	}
	whole.read()
	return line
}

func (r *reading) doubt(at span, level severity, reason string) {
	r.doubts = append(r.doubts, doubt{at, level, reason})
}

// obscuredBy reports whether a doubt leaves open which commands run.
func (r *reading) obscuredBy(d doubt) bool {
	return d.severity == hidesCommand || d.severity == evaluatesText && r.quotesCode
}

// spend reports whether there is room for that much more work.
func (r *reading) spend(bytes int, at span) bool {
	if r.work <= maxWork && r.work+bytes > maxWork {
		r.doubt(at, hidesCommand, reasonTooComplex)
	}
	r.work += bytes
	return r.work <= maxWork
}

func (s *script) read() {
	if len(s.code) > MaxCommand || s.depth > maxNesting {
		s.doubt(s.place, hidesCommand, reasonTooComplex)
		return
	}
	// A shell runs the lines before a syntax error, so deny rules must see those.
	statements, err := parse(s.code)
	if errors.Is(err, errTooDeep) {
		s.doubt(s.place, hidesCommand, reasonTooComplex)
	} else if err != nil {
		s.doubt(s.place, hidesCommand, "The line cannot be parsed as shell.")
	}
	s.checkCharacters()
	for _, statement := range statements {
		syntax.Walk(statement, s.visit)
	}
}

// readCode reads words that a shell will join and run.
func (s *script) readCode(words ...word) {
	if len(words) == 0 {
		return
	}
	at, code := spanOf(words), joinWords(words, unquoted)
	if strings.Contains(code, hole) {
		s.doubt(at, hidesCommand, "It runs shell code that is not known in advance.")
		code = strings.ReplaceAll(code, hole, "${unknown}")
	}
	if !s.spend(len(code), at) {
		return
	}
	inner := &script{reading: s.reading, code: code, place: at, quoted: true, depth: s.depth + 1}
	if offset := strings.Index(words[0].source, code); offset >= 0 && !s.quoted {
		inner.place, inner.quoted = span{at.from + offset, at.from + offset + len(code)}, false
	}
	inner.read()
}

func (s *script) offsets(node syntax.Node) (from, to int) {
	to = min(int(node.End().Offset()), len(s.code))
	return min(int(node.Pos().Offset()), to), to
}

func (s *script) text(node syntax.Node) string {
	from, to := s.offsets(node)
	return s.code[from:to]
}

func (s *script) span(node syntax.Node) span {
	if s.quoted {
		return s.place
	}
	from, to := s.offsets(node)
	return span{s.place.from + from, s.place.from + to}
}

var errTooDeep = errors.New("nested too deeply")

// parse returns the statements up to the first error.
func parse(code string) (statements []*syntax.Stmt, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the parser panicked")
		}
	}()
	source := &shallowReader{code: strings.NewReader(code)}
	parser := syntax.NewParser(syntax.Variant(syntax.LangBash), syntax.KeepComments(true))
	for statement, failure := range parser.StmtsSeq(source) {
		if failure != nil {
			err = failure
		} else if err == nil && !source.stopped {
			statements = append(statements, statement)
		}
	}
	if source.stopped {
		err = errTooDeep
	}
	return statements, err
}

// shallowReader stops feeding the parser once it has recursed too far, as it has no limit of its own.
type shallowReader struct {
	code    *strings.Reader
	stopped bool
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if r.stopped || runtime.Callers(maxParserStack, frame[:]) > 0 {
		r.stopped = true
		return 0, errTooDeep
	}
	return r.code.Read(p)
}
