//go:build unix

package desktop

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/app/desktop/notice"
)

// centre uses the calls that work on both systems: Wails' RemoveNotification does nothing on macOS. What has expired is no failure.
func centre(ctx context.Context) notice.Centre {
	return notice.Centre{
		Remove: func(id string) { _ = runtime.RemoveDeliveredNotification(ctx, id) },
		Clear:  func() { _ = runtime.RemoveAllDeliveredNotifications(ctx) },
	}
}
