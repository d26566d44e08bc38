package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

// medians times each contender in turn, round after round, so that all meet the same noise.
func medians(rounds int, contenders ...func() error) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			start := time.Now()
			if err := contender(); err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Since(start))
		}
	}
	var middles []time.Duration
	for _, times := range samples {
		slices.Sort(times)
		middles = append(middles, times[rounds/2])
	}
	return middles, nil
}

type report struct {
	rows   []string
	missed int
}

func (r *report) add(met bool, cells ...string) {
	if !met {
		r.missed++
		cells = append(cells, "MISSED")
	}
	r.rows = append(r.rows, strings.Join(cells, "\t"))
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// goal words a target. A figure whose target is 0 has none.
func goal(format string, target float64) string {
	if target == 0 {
		return "none"
	}
	return fmt.Sprintf(format, target)
}

func (r *report) faster(title string, ours time.Duration, peer string, theirs time.Duration, target float64) {
	ratio := float64(theirs) / float64(ours)
	r.add(ratio >= target, title, millis(ours), peer+" "+millis(theirs), fmt.Sprintf("%.1f× faster", ratio), goal("%g× faster", target))
}

func (r *report) within(title string, ours time.Duration, peer string, theirs time.Duration, target float64) {
	ratio := float64(ours) / float64(theirs)
	r.add(target == 0 || ratio <= target, title, millis(ours), peer+" "+millis(theirs), fmt.Sprintf("%.2f× its time", ratio),
		goal("within %g×", target))
}

// share reports processor time as a part of one core. Nothing that runs takes none at all.
func (r *report) share(title string, spent, window time.Duration, targetPercent float64) {
	percent := 100 * float64(spent) / float64(window)
	r.add(spent > 0 && (targetPercent == 0 || percent < targetPercent), title, fmt.Sprintf("%.2f%% of a core", percent),
		"", "", goal("under %g%%", targetPercent))
}

// size adds up the kilobytes that ps printed.
func (r *report) size(title, printed string, targetMB float64) {
	total := 0.0
	for field := range strings.FieldsSeq(printed) {
		kilobytes, _ := strconv.ParseFloat(field, 64)
		total += kilobytes / 1024
	}
	r.add(total > 0 && total < targetMB, title, fmt.Sprintf("%.1f MB", total), "", "", fmt.Sprintf("under %g MB", targetMB))
}

func (r *report) print() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "FIGURE\tPADDOCK\tPEER\tRATIO\tTARGET\n"+strings.Join(r.rows, "\n"))
	if err := table.Flush(); err != nil || r.missed == 0 {
		return err
	}
	return fmt.Errorf("%d targets were missed", r.missed)
}
