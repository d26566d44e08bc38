package vt

import "slices"

// History holds at least keptHistory bytes, and is dropped a page at a time.
const (
	keptHistory = 512 << 10
	pageSize    = 32 << 10
)

// history is the rows that have scrolled off the main screen, as the output that draws them.
// A wrapped row has no line end, so a viewer wraps it at its own width.
type history struct {
	pages [][]byte
}

// add takes the first of the rows.
func (h *history) add(rows []row, cols int) {
	if len(h.pages) == 0 || len(h.pages[len(h.pages)-1]) >= pageSize {
		var page []byte
		if len(h.pages) > keptHistory/pageSize {
			page, h.pages = h.pages[0][:0], slices.Delete(h.pages, 0, 1)
		}
		h.pages = append(h.pages, page)
	}
	page := &h.pages[len(h.pages)-1]
	// The next row is not yet written when the screen has only one.
	if *page = appendCells(*page, rows[0].cells); !runsOn(rows, cols) && (len(rows) > 1 || !rows[0].wrapped) {
		*page = append(*page, "\r\n"...)
	}
}

// runsOn reports whether printing the first two rows with nothing between them wraps in the same place.
func runsOn(rows []row, cols int) bool {
	if !rows[0].wrapped || len(rows) < 2 || len(rows[1].cells) == 0 {
		return false
	}
	wideNext := len(rows[1].cells) > 1 && rows[1].cells[1].char == rightHalf
	return len(rows[0].cells) == cols || len(rows[0].cells) == cols-1 && wideNext
}
