package main

/*
#cgo pkg-config: glib-2.0
#include <glib.h>
#include <unistd.h>

static void start_over(const gchar *domain, GLogLevelFlags level, const gchar *message, gpointer program) {
	g_log_default_handler(domain, level, message, NULL);
	if (g_str_has_prefix(message, "g_dbus_proxy_new:")) {
		execl(program, program, NULL);
	}
}

static void retry_lost_icon(char *program) { g_log_set_handler("GLib-GIO", G_LOG_LEVEL_CRITICAL, start_over, program); }
*/
import "C"

import "os"

// AppIndicator asks for the bus and for the panel at once. If the panel answers first, it logs a failed
// assertion and never shows the icon (getlantern/systray#236). The program then starts over.
func init() {
	if program, err := os.Executable(); err == nil {
		C.retry_lost_icon(C.CString(program))
	}
}
