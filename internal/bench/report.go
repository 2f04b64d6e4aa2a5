package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// report times the rows, and prints each as soon as it is done.
func (b *bench) report(rows []row) ([]*result, error) {
	var results []*result
	var errs []error
	for i, r := range rows {
		res, err := b.time(r, b.scale)
		if err != nil {
			return nil, err
		}
		results, errs = append(results, res), append(errs, res.faults())
		if r.title != "" {
			res.print(b)
			continue
		}
		if i == 0 || rows[i-1].title != "" {
			fmt.Fprintf(b.out, "%-14s%s\n", "", "for each size: ms as a job, a command, a call and over MCP; the highest peak")
		}
		feature, size, _ := strings.Cut(r.name, "/")
		if i == 0 || !strings.HasPrefix(rows[i-1].name, feature+"/") {
			fmt.Fprintf(b.out, "%-14s", feature)
		}
		fmt.Fprintf(b.out, "| %s %s ", size, res.cell())
		if i == len(rows)-1 || !strings.HasPrefix(rows[i+1].name, feature+"/") {
			fmt.Fprintln(b.out)
		}
	}
	return results, errors.Join(errs...)
}

func (r *result) faults() error {
	var errs []error
	for _, t := range r.timings {
		if t.err != nil {
			errs = append(errs, fmt.Errorf("%s, %s: %w", r.name, t.name, t.err))
		}
	}
	return errors.Join(errs...)
}

func (r *result) print(b *bench) {
	fmt.Fprintf(b.out, "%s: %s\n", r.name, r.title)
	for _, t := range r.timings {
		ratio := ""
		if t.role != ours && t.err == nil && r.timings[0].err == nil {
			ratio = fmt.Sprintf("%.2fx", r.ratio(t))
		}
		fmt.Fprintln(b.out, strings.TrimRight(fmt.Sprintf("  %-24s %8s ms %5d MB %8s", t.label(), t.ms(), t.peak/megabyte, ratio), " "))
	}
	if fastest := r.peer(""); fastest != nil {
		fmt.Fprintf(b.out, "  %.2fx the fastest peer. %s\n", r.ratio(fastest), r.verdicts())
	} else if verdicts := r.verdicts(); verdicts != "" {
		fmt.Fprintf(b.out, "  %s\n", verdicts)
	}
}

func (r *result) cell() string {
	var text string
	var peak int64
	for _, t := range r.timings {
		text, peak = text+fmt.Sprintf(" %5s", t.ms()), max(peak, t.peak)
	}
	return fmt.Sprintf("%s %4d MB", text, peak/megabyte)
}

func (t *timing) label() string {
	switch {
	case t.role == limit:
		return t.name + " (limit)"
	case t.unchecked:
		return t.name + " (does less)"
	}
	return t.name
}

func (t *timing) ms() string {
	if t.err != nil {
		return "FAIL"
	}
	ms := float64(t.median()) / float64(time.Millisecond)
	if ms < 10 {
		return fmt.Sprintf("%.1f", ms)
	}
	return fmt.Sprintf("%.0f", ms)
}

// ratio is how many times as fast as t filemill was, rounded down so that a near miss shows as one.
func (r *result) ratio(t *timing) float64 {
	return math.Floor(100*float64(t.median())/float64(r.timings[0].median())) / 100
}

// peer is the peer of that name, or with "" the fastest; nil if there is nothing to compare.
func (r *result) peer(name string) *timing {
	var found *timing
	for _, t := range r.timings {
		if t.role == peer && t.err == nil && r.timings[0].err == nil && (name == "" || name == t.name) && (found == nil || t.median() < found.median()) {
			found = t
		}
	}
	return found
}

func (r *result) verdicts() string {
	var all []string
	for _, target := range r.targets {
		if t := r.peer(target.peer); t != nil {
			verdict := "met"
			if r.ratio(t) < target.times {
				verdict = "missed"
			}
			all = append(all, fmt.Sprintf("%gx %s: %s (%.2fx)", target.times, t.name, verdict, r.ratio(t)))
		}
	}
	if own := r.timings[0]; r.mostMB > 0 && own.err == nil {
		verdict := "met"
		if own.peak > r.mostMB*megabyte {
			verdict = "missed"
		}
		all = append(all, fmt.Sprintf("%d MB: %s", r.mostMB, verdict))
	}
	return strings.Join(all, "; ")
}

// compareSizes shows what ten times the input costs filemill.
func (b *bench) compareSizes(rows []row) error {
	var errs []error
	for _, r := range slices.DeleteFunc(rows, func(r row) bool { return r.input.fixed }) {
		r.tools = r.tools[:1]
		tenth, tenthErr := b.time(r, b.scale/10)
		whole, wholeErr := b.time(r, b.scale)
		if err := errors.Join(tenthErr, wholeErr); err != nil {
			return err
		}
		if err := errors.Join(tenth.faults(), whole.faults()); err != nil {
			errs = append(errs, err)
			continue
		}
		from, to := tenth.timings[0], whole.timings[0]
		growth, alarm := float64(to.median())/float64(from.median()), ""
		if growth > 12 {
			alarm = "  over 12 times the time"
		}
		fmt.Fprintf(b.out, "%-20s %6s -> %6s ms %5.1fx   %4d -> %4d MB %4.1fx%s\n", r.name, from.ms(), to.ms(), growth,
			from.peak/megabyte, to.peak/megabyte, float64(to.peak)/float64(from.peak), alarm)
	}
	return errors.Join(errs...)
}
