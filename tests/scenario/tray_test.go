package scenario

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/assets/icons"
)

// lateBus keeps the answer from the first program that asks GLib for the bus, as a thread that runs late would.
const lateBus = `
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
void g_bus_get(int type, void *cancel, void *answer, void *data) {
	if (unlink(getenv("LATE")) != 0) ((typeof(&g_bus_get))dlsym(RTLD_NEXT, "g_bus_get"))(type, cancel, answer, data);
}`

func TestTheTrayShowsThoughThePanelAnswersBeforeTheBus(t *testing.T) {
	t.Parallel()
	p := newcomer(t).desktop()
	library, late := p.Path("late.so"), p.Path("late")
	build := exec.Command("gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, "-x", "c", "-")
	build.Stdin, build.Stderr = strings.NewReader(lateBus), os.Stderr
	p.check(build.Run())
	p.check(os.WriteFile(late, nil, 0o644))
	p.paddock("ls") // else the tray may still be starting a service when the test ends
	icon := p.startPanel()
	tray := p.start(nil, "env", "LD_PRELOAD="+library, "LATE="+late, p.Path("bin/paddock-tray"))
	eventually(t, "the icon", func() bool { return bytes.Equal(icon(), icons.Tray(icons.Idle, "linux")) })
	eventually(t, "the first try's failure", func() bool { return strings.Contains(tray.stderr.String(), "G_IS_DBUS_CONNECTION") })
}
