package desktop

import "paddock/backend/client"

// OpenPage shows an http or https address in the computer's browser. Wails' own
// call refuses characters that logins use, such as ~ and *, and reports no failure.
func (*Bridge) OpenPage(address string) error { return client.OpenBrowser(address) }
