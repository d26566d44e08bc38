package desktop

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"

	"paddock/app/desktop/notice"
)

// centre goes to Windows itself, since all of Wails' calls to remove a notification do nothing there.
func centre(context.Context) notice.Centre {
	return notice.Centre{Clear: func() {
		if err := clearToasts(); err != nil {
			slog.Warn("old notifications stay", "error", err)
		}
	}}
}

// clearToasts is ToastNotificationManager.History.Clear(ID), where Wails takes the program's name for the ID.
func clearToasts() error {
	const (
		managerStatics2         = "{7AB93C52-0E48-4750-BA9D-1A4113981847}"
		getHistory, clearWithID = 6, 12 // places in the interfaces' tables
		multithreaded           = 1
	)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = ole.RoInitialize(multithreaded) // the thread may be so already
	program, err := os.Executable()
	if err != nil {
		return err
	}
	id, err := ole.NewHString(filepath.Base(program))
	if err != nil {
		return err
	}
	defer ole.DeleteHString(id) //nolint:errcheck // it cannot fail
	manager, err := ole.RoGetActivationFactory("Windows.UI.Notifications.ToastNotificationManager", ole.NewGUID(managerStatics2))
	if err != nil {
		return err
	}
	defer manager.Release()
	method := func(of *ole.IInspectable, place int) uintptr {
		return (*[clearWithID + 1]uintptr)(unsafe.Pointer(of.RawVTable))[place]
	}
	var history *ole.IInspectable
	result, _, _ := syscall.SyscallN(method(manager, getHistory), uintptr(unsafe.Pointer(manager)), uintptr(unsafe.Pointer(&history)))
	if int32(result) >= 0 {
		defer history.Release()
		result, _, _ = syscall.SyscallN(method(history, clearWithID), uintptr(unsafe.Pointer(history)), uintptr(id))
	}
	if int32(result) < 0 {
		return ole.NewError(result)
	}
	return nil
}
