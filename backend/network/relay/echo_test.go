package relay

import (
	"bytes"
	"encoding/binary"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
)

const oddKey = `made+up/key"0123456789\abc%def&g==`

// echoed is oddKey as servers write it.
var echoed = map[string]string{
	"as it is":       oddKey,
	"unpadded":       strings.TrimRight(oddKey, "="),
	"PHP's JSON":     `made+up\/key\"0123456789\\abc%def&g==`,
	".NET's JSON":    `made\u002Bup/key\u00220123456789\\abc%def\u0026g==`,
	"Gson's JSON":    `made+up/key\"0123456789\\abc%def\u0026g\u003d\u003d`,
	"JSON in JSON":   `made\\u002Bup\\\/key\\\"0123456789\\\\abc%def&g==`,
	"a query":        url.QueryEscape(oddKey),
	"lower-case hex": strings.ToLower(url.QueryEscape(oddKey)),
	"a path":         url.PathEscape(oddKey),
	"a URL in a URL": url.QueryEscape(url.QueryEscape(oddKey)),
	"a URL in JSON":  `made%2Bup\/key%220123456789%5Cabc%25def%26g%3D%3D`,
	"HTML":           `made&#43;up&#x2F;key&quot;0123456789\abc%def&amp;g&#x3D;&#061;`,
}

// splits are readers of text, one for each place where it can be cut.
func splits(text string) []io.Reader {
	sources := []io.Reader{iotest.OneByteReader(strings.NewReader(text)), iotest.DataErrReader(strings.NewReader(text))}
	for at := range len(text) {
		sources = append(sources, io.MultiReader(strings.NewReader(text[:at]), strings.NewReader(text[at:])))
	}
	return sources
}

func concealedReply(keys keyring, header http.Header, body io.Reader) io.Reader {
	response := &http.Response{Header: header, Body: io.NopCloser(body), ContentLength: -1, Request: &http.Request{}}
	must(0, keys.conceal(response))
	return response.Body
}

func TestAnEncodedKeyIsMaskedWhereverTheBodyIsSplit(t *testing.T) {
	keys := keyring{{real: "/starts/with+a/slash", shown: "other"}, {real: oddKey, shown: placeholder}}
	for name, key := range echoed {
		text := strings.Repeat("made% ", 30) + "made" + key + key + ` \/starts\/with%2Ba/slash ` + key
		want := strings.Repeat("made% ", 30) + "made" + placeholder + placeholder + " other " + placeholder
		for i, source := range splits(text) {
			header := http.Header{"Location": {text}}
			if got := string(must(io.ReadAll(concealedReply(keys, header, source)))); got != want || header.Get("Location") != want {
				t.Fatalf("%s, source %d: %q, %q", name, i, got, header)
			}
		}
	}
}

func TestAnEventPassesAtOnce(t *testing.T) {
	const event = "data: {\"text\": \"made\\u002B 100%\"}\n\n"
	keys := keyring{{real: oddKey, shown: placeholder}}
	body := concealedReply(keys, nil, io.MultiReader(strings.NewReader(event), strings.NewReader("later")))
	buffer := make([]byte, 1000)
	if got := string(buffer[:must(body.Read(buffer))]); got != event {
		t.Errorf("got %q", got)
	}
}

func frame(opcode byte, payload string) string {
	header := []byte{opcode, byte(len(payload))}
	if len(payload) > 0xffff {
		header = binary.BigEndian.AppendUint64([]byte{opcode, 127}, uint64(len(payload)))
	} else if len(payload) > 125 {
		header = binary.BigEndian.AppendUint16([]byte{opcode, 126}, uint16(len(payload)))
	}
	return string(header) + payload
}

func TestKeyIsBlankedInAWebSocket(t *testing.T) {
	read := func(source io.Reader) string {
		return string(must(io.ReadAll(&blanked{ReadWriteCloser: readOnly{Reader: source}, keys: keyring{{real: oddKey, shown: placeholder}}})))
	}
	long := frame(0x81, strings.Repeat("x", 70_000)) + frame(0x81, strings.Repeat("y", 300))
	for name, key := range echoed {
		stars := strings.Repeat("*", len(key))
		if got := read(strings.NewReader(long + frame(0x81, key) + frame(0x88, key))); got != long+frame(0x81, stars)+frame(0x88, stars) {
			t.Errorf("%s: %q", name, got[len(long):])
		}
		text := frame(0x81, "made-up "+key+" made-up")
		for i, source := range splits(text) {
			got := read(source)
			if len(got) != len(text) || got[:10] != text[:10] || !strings.HasSuffix(got, stars[minBlanked:]+" made-up") {
				t.Errorf("%s, source %d: %q", name, i, got)
			}
		}
		for at := range len(key) {
			parts := func(first, second string) string {
				return frame(0x01, first) + frame(0x89, "ping") + frame(0x80, second+" end")
			}
			got := read(strings.NewReader(parts(key[:at], key[at:])))
			if got != parts(stars[:at], stars[at:]) && (at >= minBlanked || got != parts(key[:at], stars[at:])) {
				t.Errorf("%s, in two frames at %d: %q", name, at, got)
			}
		}
	}
}

func BenchmarkConceal(b *testing.B) {
	keys := keyring{{real: "sk-ant-api03-Zx81Kq0vTn5Rb7Wm2Lc9_Hd4Yf6Gs3Pj-Ue0Ai8Oo1Nw5Xz7Vt2Br4Mk6Cq9Dl3Eh", shown: placeholder}}
	event := `data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"so ask the user"}}` + "\n\n"
	text, buffer := bytes.Repeat([]byte(event), 40_000), make([]byte, 256<<10)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		must(io.CopyBuffer(struct{ io.Writer }{io.Discard}, concealedReply(keys, nil, bytes.NewReader(text)), buffer))
	}
}
