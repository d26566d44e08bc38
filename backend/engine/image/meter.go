package image

import (
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
)

const (
	// Speed is the average over this long.
	speedWindow = 4 * time.Second
	// After this long with no word from the registry, the person is told.
	silence = 2 * time.Second
)

type sample struct {
	at    time.Time
	bytes int64
}

// meter turns an engine's news of layers into overall progress.
type meter struct {
	ref     string
	began   time.Time
	layers  []api.Layer
	samples []sample
	over    bool
}

func (m *meter) add(news engine.Progress, now time.Time) {
	if len(m.samples) == 0 {
		m.samples = []sample{{at: now}}
	}
	at := slices.IndexFunc(m.layers, func(layer api.Layer) bool { return layer.ID == news.Layer })
	if at < 0 {
		at, m.layers = len(m.layers), append(m.layers, api.Layer{ID: news.Layer})
	}
	layer := &m.layers[at]
	// A quick layer never tells its total, and the last message of any tells nothing.
	layer.Total, layer.Complete = max(layer.Total, news.Total, news.Bytes), news.Complete
	layer.Bytes = news.Bytes
	if news.Complete {
		layer.Bytes = layer.Total
	}
	bytes, _ := m.sum()
	m.samples = append(m.recent(now), sample{now, bytes})
}

// recent is the samples in the window, and the last one before it.
func (m *meter) recent(now time.Time) []sample {
	samples := m.samples
	for len(samples) > 1 && now.Sub(samples[1].at) > speedWindow {
		samples = samples[1:]
	}
	return samples
}

func (m *meter) sum() (bytes, total int64) {
	for _, layer := range m.layers {
		bytes, total = bytes+layer.Bytes, total+layer.Total
	}
	return bytes, total
}

func (m *meter) read(now time.Time, running bool) *api.Download {
	download := &api.Download{Ref: m.ref, Layers: append([]api.Layer{}, m.layers...)}
	download.Bytes, download.Total = m.sum()
	if !running || m.over {
		return download
	}
	download.Silent = len(m.layers) == 0 && now.Sub(m.began) >= silence
	if samples := m.recent(now); len(samples) > 1 {
		from := samples[0]
		download.BytesPerSecond = max(0, int64(float64(download.Bytes-from.bytes)/max(now.Sub(from.at).Seconds(), 0.1)))
	}
	if left := download.Total - download.Bytes; download.BytesPerSecond > 0 && left > 0 {
		download.SecondsLeft = left/download.BytesPerSecond + 1
	}
	return download
}
