package repo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"
)

var errReftable = errors.New("its reftable is damaged")

// ReadReftables adds the refs of a stack of tables, in which a later one overrides an earlier.
func ReadReftables(read func(name string) ([]byte, error), refs map[string]string) error {
	list, err := read("reftable/tables.list")
	if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(string(list)) {
		table, err := read("reftable/" + name)
		if err == nil {
			err = readReftable(table, refs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readReftable reads the ref blocks, which come first. Git's Documentation/technical/reftable has the format.
func readReftable(table []byte, refs map[string]string) error {
	header, idSize := 24, 20
	if len(table) < 32 || !bytes.HasPrefix(table, []byte("REFT")) {
		return errReftable
	}
	if table[4] == 2 {
		if header = 28; string(table[24:28]) == "s256" {
			idSize = 32
		}
	}
	// The first block counts the header as its own.
	for start, at := 0, header; at+4 <= len(table) && table[at] == 'r'; start = at {
		end := start + int(binary.BigEndian.Uint32(table[at:])&0xffffff)
		if end > len(table) || end < at+6 {
			return errReftable
		}
		recordsEnd := end - 2 - 3*int(binary.BigEndian.Uint16(table[end-2:]))
		if recordsEnd < at+4 || !readRefRecords(table[at+4:recordsEnd], idSize, refs) {
			return errReftable
		}
		at = len(table) - len(bytes.TrimLeft(table[end:], "\x00"))
	}
	return nil
}

func readRefRecords(data []byte, idSize int, refs map[string]string) (sound bool) {
	const oneID, twoIDs, symbolic = 1, 2, 3
	sound = true
	take := func(count int) (taken []byte) {
		if sound = sound && count >= 0 && count <= len(data); sound {
			taken, data = data[:count], data[count:]
		}
		return taken
	}
	number := func() (value int) {
		for next := take(1); sound; next = take(1) {
			if value |= int(next[0] & 0x7f); next[0] < 0x80 {
				break
			}
			value = (value + 1) << 7
		}
		return value
	}
	for name := ""; sound && len(data) > 0; {
		shared, rest := number(), number()
		if shared < 0 || shared > len(name) {
			return false
		}
		name = name[:shared] + string(take(rest>>3))
		number() // when it was updated
		switch delete(refs, name); rest & 7 {
		case oneID, twoIDs:
			refs[name] = hex.EncodeToString(take(idSize))
			take((rest&7 - 1) * idSize)
		case symbolic:
			take(number())
		}
	}
	return sound
}
