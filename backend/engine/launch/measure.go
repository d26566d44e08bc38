package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// measuring stands for the sandbox that a measuring helper is the mounter of.
func (l *Loader) measuring() string { return "paddock-" + l.run + "-measuring-" }

// IsMeasuring reports whether a container is the helper of a Measure of this run of the service.
func (l *Loader) IsMeasuring(container engine.Object) bool {
	return strings.HasPrefix(container.Labels[engine.LabelMounterOf], l.measuring())
}

// Measure adds up folders of the engine's own, which lie in its VM or are closed to this user, in a helper container.
// They are mounted by their paths, as a volume that is mounted by its name could not be removed meanwhile.
func (l *Loader) Measure(ctx context.Context, on engine.Engine, arch string, folders []string) ([]int64, error) {
	gauge, err := engine.As[engine.Gauge](on)
	if err != nil {
		return nil, err
	}
	name := l.measuring() + NewID()
	dir := filepath.Join(l.home.Data, roleThrowaway, name)
	defer os.RemoveAll(dir)
	if _, err := l.WriteGuestFiles(dir, arch, "paddock"); err != nil {
		return nil, err
	}
	// Not cancelled halfway, or the engine would finish making a container that nobody starts.
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Minute)
	defer cancel()
	_, spec, err := l.planMounter(steady, on, name, dir)
	if err != nil {
		return nil, err
	}
	for i, folder := range folders {
		spec.Mounts = append(spec.Mounts, engine.Mount{Source: folder, Target: link.MeasureDir + "/" + strconv.Itoa(i), ReadOnly: true})
	}
	helper, err := gauge.Measure(steady, spec)
	if err != nil {
		return nil, err
	}
	defer on.Stop(steady, name) //nolint:errcheck // it removes itself too, only later
	defer helper.Close()
	defer context.AfterFunc(ctx, func() { helper.Close() })()
	var byName map[int]int64
	if err := json.NewDecoder(helper).Decode(&byName); err != nil {
		return nil, fmt.Errorf("the helper that measures does not answer: %w", err)
	}
	sizes := make([]int64, len(folders))
	for i := range sizes {
		sizes[i] = byName[i]
	}
	return sizes, nil
}
