package diskcap

// Relocate has a running sandbox's watch count the folders that it has now.
func (f *Feature) Relocate() {
	if watch := f.watch.Load(); watch != nil {
		watch.Close()
		f.watchAnew(false, watch.Status().Paused != "")
	}
}
