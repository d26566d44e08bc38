package checkpoint

import "os"

// The size of a block on the usual file systems: the least that can be a hole, or be shared.
const blockSize = 4096

// writeSparse fills a new file, and leaves a hole for each block of zeros.
func writeSparse(file *os.File, entry Entry, load loader) error {
	if entry.Size > pieceSize {
		allowHoles(file)
	}
	var end int64
	err := entry.extent().pieces(load, func(data []byte, offset int64) error {
		for start := 0; start < len(data); {
			stop := start
			for stop < len(data) && !isZero(data[stop:min(stop+blockSize, len(data))]) {
				stop = min(stop+blockSize, len(data))
			}
			if stop > start {
				if _, err := file.WriteAt(data[start:stop], offset+int64(start)); err != nil {
					return err
				}
				end = offset + int64(stop)
			}
			start = stop + blockSize
		}
		return nil
	})
	if err != nil || end == entry.Size {
		return err
	}
	return file.Truncate(entry.Size)
}
