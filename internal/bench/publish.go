package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// publish puts the results between the suite's markers in docs/speed.md.
func (b *bench) publish(results []*result, args []string) error {
	const path, end = "docs/speed.md", "<!-- end -->"
	start := "<!-- bench: main -->\n"
	if b.wide {
		start = "<!-- bench: wide -->\n"
	}
	page, err := os.ReadFile(path)
	head, rest, started := strings.Cut(string(page), start)
	_, tail, ended := strings.Cut(rest, end)
	if !started || !ended {
		return errors.Join(err, fmt.Errorf("%s and its markers were not found: run this at the top of the checkout", path))
	}
	text := fmt.Sprintf("From `go run ./internal/bench %s` on %s.\n\n%s", shellWords(placeless(args)...), machine(), table(results))
	if b.wide {
		text += matrixTable(results)
	} else {
		text += "\n![How many times as fast as the fastest peer filemill is on each row](speed.svg)\n"
		err = os.WriteFile("docs/speed.svg", []byte(chart(results)), 0o644)
	}
	return errors.Join(err, os.WriteFile(path, []byte(head+start+text+end+tail), 0o644))
}

// placeless leaves out the flags that name a path on this machine.
func placeless(args []string) []string {
	return strings.Fields(regexp.MustCompile(`--?(dir|bin)[ =]\S+`).ReplaceAllString(strings.Join(args, " "), ""))
}

func machine() string {
	text := fmt.Sprintf("%s/%s with %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
		text += " (" + string(model[1]) + ")"
	}
	return text + ", built with " + runtime.Version()
}

func table(results []*result) string {
	text := "| workload | filemill, ms | peak, MB | peers, ms | limit, ms | against the fastest | target |\n|---|--:|--:|---|---|--:|---|\n"
	for _, r := range results {
		if r.title == "" {
			continue
		}
		var peers, limits []string
		for _, t := range r.timings[1:] {
			if t.role == peer {
				peers = append(peers, t.label()+" "+t.ms())
			} else {
				limits = append(limits, t.ms()+" ("+t.name+")")
			}
		}
		ratio := ""
		if fastest := r.peer(""); fastest != nil {
			ratio = fmt.Sprintf("%.2fx", r.ratio(fastest))
		}
		text += fmt.Sprintf("| %s | %s | %d | %s | %s | %s | %s |\n", r.title, r.timings[0].ms(), r.timings[0].peak/megabyte,
			strings.Join(peers, ", "), strings.Join(limits, ", "), ratio, r.verdicts())
	}
	return text
}

func matrixTable(results []*result) string {
	text := "\nMilliseconds as a job / a command / a `call` / over MCP, and the highest peak:\n\n" +
		"| | one small file | 10,000 small files | one large file |\n|---|---|---|---|\n"
	cells := slices.DeleteFunc(slices.Clone(results), func(r *result) bool { return r.title != "" })
	for sizes := range slices.Chunk(cells, 3) {
		feature, _, _ := strings.Cut(sizes[0].name, "/")
		text += "| " + feature + " |"
		for _, r := range sizes {
			parts := strings.Fields(r.cell())
			text += fmt.Sprintf(" %s, %s MB |", strings.Join(parts[:len(r.timings)], " / "), parts[len(r.timings)])
		}
		text += "\n"
	}
	return text
}

// chart draws each row's ratio as a bar from 1x on a logarithmic axis, so a lost row points left.
func chart(results []*result) string {
	const left, width, top, pitch = 380, 360, 56, 28
	results = slices.DeleteFunc(slices.Clone(results), func(r *result) bool { return r.peer("") == nil })
	ratio := func(r *result) float64 { return max(r.ratio(r.peer("")), 0.01) }
	low, high := -1.0, 2.0
	for _, r := range results {
		low, high = min(low, math.Floor(math.Log2(ratio(r)))), max(high, math.Ceil(math.Log2(ratio(r))))
	}
	x := func(times float64) float64 { return left + width*(math.Log2(times)-low)/(high-low) }
	bottom := top + pitch*len(results)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="860" height="%d" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="30" font-size="16" font-weight="bold">How many times as fast as the fastest peer (left of 1x is slower)</text>
`, bottom+36)
	for power := low; power <= high; power++ {
		times, color := math.Exp2(power), "#ddd"
		if power == 0 {
			color = "#555"
		}
		fmt.Fprintf(&svg, `<line x1="%.1f" x2="%.1[1]f" y1="%d" y2="%d" stroke="%s"/>`+"\n", x(times), top-6, bottom, color)
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" text-anchor="middle" fill="#555">%.3gx</text>`+"\n", x(times), bottom+18, times)
	}
	for i, r := range results {
		y, color := top+pitch*i, "#2a6fb0"
		if ratio(r) < 1 {
			color = "#d9731a"
		}
		from, to := x(min(ratio(r), 1)), x(max(ratio(r), 1))
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-16, y+14, r.title)
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="18" fill="%s"/>`+"\n", from, y, to-from, color)
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d">%.2fx %s</text>`+"\n", to+6, y+14, ratio(r), r.peer("").name)
	}
	return svg.String() + "</svg>\n"
}
