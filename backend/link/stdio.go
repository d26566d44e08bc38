package link

// HangUp is what a guest writes to its standard error when it closes the link that its standard input and output carry.
// An engine tells of those streams' end only when the container ends.
const HangUp = "\x00"
