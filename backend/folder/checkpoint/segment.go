package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"os"
)

// A pack is its first line and segments. A segment is what one packer wrote: a header, the objects and their index.
const (
	packMagic     = "paddock pack 2\n"
	segmentHeader = 8 + 4 + 4  // the size of the objects, their count, the checksum of the index
	indexRecord   = 32 + 8 + 4 // hash, offset, length
	joinedBit     = 1 << 31    // in the length
	// In version 1 a pack was one run of objects, its index, and this.
	packFooter = 4 + 4 // count, checksum
)

// segment says where an index lies.
type segment struct {
	start, index, end int64
	checksum          uint32
}

func encodeIndex(places map[Hash]place) []byte {
	index := make([]byte, 0, len(places)*indexRecord)
	for hash, at := range places {
		if at.joined {
			at.length |= joinedBit
		}
		index = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(append(index, hash[:]...), uint64(at.offset)), at.length)
	}
	return index
}

func encodeHeader(objects int64, index []byte) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, uint64(objects)), uint32(len(index)/indexRecord))
	return binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(index))
}

// segmentsOf lists a pack's segments up to the first that is not whole.
func segmentsOf(file *os.File, size int64) (segments []segment, err error) {
	header := make([]byte, segmentHeader)
	for start := int64(len(packMagic)); start+segmentHeader <= size; start = segments[len(segments)-1].end {
		if _, err := file.ReadAt(header, start); err != nil {
			return nil, err
		}
		objects, count := binary.BigEndian.Uint64(header), int64(binary.BigEndian.Uint32(header[8:]))
		index := start + segmentHeader + int64(min(objects, uint64(size)))
		if count == 0 || index+count*indexRecord > size {
			break
		}
		segments = append(segments, segment{start, index, index + count*indexRecord, binary.BigEndian.Uint32(header[12:])})
	}
	return segments, nil
}

// readPack adds a pack's objects to the index. The newest may end in what a crash left, which is cut off.
func (p *packs) readPack(pack uint32, newest bool) error {
	file, err := os.Open(p.path(pack))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	size, magic := info.Size(), make([]byte, len(packMagic))
	if _, err := file.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	p.sizes[pack] = size
	if unwritten := newest && isZero(magic); string(magic) != packMagic && !unwritten {
		return p.readVersion1(file, pack, size)
	}
	segments, err := segmentsOf(file, size)
	if err != nil {
		return err
	}
	end := int64(0)
	for i, s := range segments {
		places, err := p.readIndex(file, pack, s)
		if err == nil && newest && i == len(segments)-1 && s.end-s.start < packSize {
			s, err = p.dropTorn(s, places)
		}
		if errors.Is(err, errDamaged) {
			continue
		} else if err != nil {
			return err
		}
		p.damaged = p.damaged || s.start > max(end, int64(len(packMagic)))
		maps.Copy(p.index, places)
		end = s.end
	}
	if !newest {
		p.damaged = p.damaged || end < size
		return nil
	}
	if end < size || size == 0 {
		p.damaged = true // the cache may name what is cut off
		file.Close()     // or Windows could not delete it
		return p.cut(pack, end)
	}
	p.open = pack
	return nil
}

// dropTorn is for the last segment if it is small. That was synced in one go, so after a power cut its index may
// name objects that were never written. They leave the index on disk too, since only the last segment is checked.
func (p *packs) dropTorn(s segment, places map[Hash]place) (segment, error) {
	var pack uint32
	count := len(places)
	defer p.closeFiles()
	for hash, at := range places {
		if pack = at.pack; at.joined {
			continue // holds checks it each time
		}
		if data, err := p.unpack(at); err != nil {
			return s, err
		} else if sha256.Sum256(data) != hash {
			delete(places, hash)
		}
	}
	if len(places) == 0 {
		return s, errDamaged
	}
	if len(places) == count {
		return s, nil
	}
	file, err := os.OpenFile(p.path(pack), os.O_WRONLY, 0)
	if err != nil {
		return s, err
	}
	index := encodeIndex(places)
	if _, err = file.WriteAt(index, s.index); err == nil {
		_, err = file.WriteAt(encodeHeader(s.index-s.start-segmentHeader, index), s.start)
	}
	s.end = s.index + int64(len(index)) // the cut that follows syncs it
	return s, errors.Join(err, file.Close())
}

func (p *packs) readVersion1(file *os.File, pack uint32, size int64) error {
	end, footer := size-packFooter, make([]byte, packFooter)
	if end < int64(len(packMagic)) {
		return errDamaged
	}
	if _, err := file.ReadAt(footer, end); err != nil {
		return err
	}
	index := end - int64(binary.BigEndian.Uint32(footer))*indexRecord
	if index < 0 || index == end {
		return errDamaged
	}
	places, err := p.readIndex(file, pack, segment{index: index, end: end, checksum: binary.BigEndian.Uint32(footer[4:])})
	maps.Copy(p.index, places)
	return err
}

func (p *packs) readIndex(file *os.File, pack uint32, s segment) (map[Hash]place, error) {
	index := make([]byte, s.end-s.index)
	if _, err := file.ReadAt(index, s.index); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(index) != s.checksum {
		return nil, errDamaged
	}
	places := make(map[Hash]place, len(index)/indexRecord)
	for records := bytes.NewBuffer(index); records.Len() > 0; {
		hash, offset, length := Hash(records.Next(32)), int64(binary.BigEndian.Uint64(records.Next(8))), binary.BigEndian.Uint32(records.Next(4))
		at := place{offset, length &^ joinedBit, pack, length&joinedBit != 0}
		// A pack that has lost a stretch from its middle still has a sound index.
		if at.length == 0 || at.offset < 0 || at.offset > s.index-int64(at.length) {
			p.damaged = true
			continue
		}
		places[hash] = at
	}
	return places, nil
}
