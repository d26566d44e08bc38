package desktop

import (
	"context"
	"slices"
	"sync"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/sys/windows"

	"paddock/app/desktop/place"
)

var (
	user32              = windows.NewLazySystemDLL("user32.dll")
	enumDisplayMonitors = user32.NewProc("EnumDisplayMonitors")
	getMonitorInfo      = user32.NewProc("GetMonitorInfoW")

	listing sync.Mutex // guards listed
	listed  []place.Rect
	// A process can make only so many callbacks, so there is one.
	listMonitor = windows.NewCallback(func(monitor, _, _, _ uintptr) uintptr {
		var info struct {
			size        uint32
			whole, work windows.Rect
			primary     uint32
		}
		info.size = uint32(unsafe.Sizeof(info))
		if ok, _, _ := getMonitorInfo.Call(monitor, uintptr(unsafe.Pointer(&info))); ok != 0 {
			at, area := len(listed), info.work
			if info.primary&1 != 0 {
				at = 0
			}
			listed = slices.Insert(listed, at, place.Rect{
				X: int(area.Left), Y: int(area.Top), Width: int(area.Right - area.Left), Height: int(area.Bottom - area.Top),
			})
		}
		return 1
	})
)

// screens lists the work areas, the primary one first. Wails tells their sizes, but not where they are.
func screens(context.Context) []place.Rect {
	listing.Lock()
	defer listing.Unlock()
	listed = nil
	_, _, _ = enumDisplayMonitors.Call(0, 0, listMonitor, 0) // with none, the window stays where it is
	return listed
}

// moveTo takes what WindowGetPosition gives. WindowSetPosition counts from the current screen instead.
func moveTo(ctx context.Context, to place.Rect) {
	runtime.WindowSetPosition(ctx, 0, 0)
	left, top := runtime.WindowGetPosition(ctx)
	runtime.WindowSetPosition(ctx, to.X-left, to.Y-top)
	runtime.WindowSetSize(ctx, to.Width, to.Height) // after the move, since it scales by the screen that it is on
	// Sizes are scaled and positions are not, so on a dense screen a window that was centred may reach past the edge.
	if all := screens(ctx); len(all) > 0 && to == to.CentredOn(all[0]) {
		runtime.WindowCenter(ctx)
	}
}

// bringForward restores a minimised window too. WindowUnminimise would shrink a maximised one.
func bringForward(ctx context.Context) { runtime.WindowShow(ctx) }

func hasTray() bool { return true }

// handOver leaves a second launch to Wails.
func handOver(string) bool { return false }
