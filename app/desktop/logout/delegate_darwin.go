package logout

/*
#cgo LDFLAGS: -framework Cocoa
void paddock_allow_logout(void);
*/
import "C"

func init() { C.paddock_allow_logout() }

//export paddockEndsSession
func paddockEndsSession(reason C.uint) C.int {
	if EndsSession("darwin", uint32(reason)) {
		return 1
	}
	return 0
}
