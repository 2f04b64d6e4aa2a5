package excerpt

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// detail is how much is said of each kind.
type detail struct {
	width int // of the message
	times int // none, the first, or the first and the last
}

// routineWidth is all that an entry below a warning gets when room is short.
const routineWidth = 100

func (f *folded) excerpt(o Options) (*Excerpt, error) {
	e := &Excerpt{Kind: Log, Sum: f.sum.Bytes(), Read: f.read, Title: "log"}
	kinds := sortKinds(f.kinds)
	if kinds[0].gravity <= failure {
		e.Title = "error log"
	}
	var complete bool
	e.Text, complete = f.text(kinds, o.Budget)
	e.Truncated = !complete || int64(len(kinds)) < f.entries
	e.Figures, e.Trouble = f.figures(kinds), troubleSpan(kinds)
	e.Gist, e.Lead = e.Figures, e.Figures[0]+"; "+e.Figures[1]
	if o.Whole && !complete {
		parts := packer{budget: o.Budget}
		err := parts.add(f.heading())
		for i := 0; i < len(kinds) && err == nil; i++ {
			err = parts.add("\n" + f.line(kinds[i], detail{width: 2 * maxMessage, times: 2}))
		}
		e.Parts = parts.close()
		return e, err
	}
	return e, nil
}

// How many kinds a summary names: of errors, and of any sort if there are fewer errors than that.
const (
	mostFigures  = 20
	leastFigures = 3
)

// figures returns the heading, a line for each kind of error, and what that leaves out.
func (f *folded) figures(kinds []*kind) []string {
	upTo := func(g gravity) int {
		return sort.Search(len(kinds), func(i int) bool { return kinds[i].gravity > g })
	}
	if upTo(failure) > mostFigures {
		kinds = mergeAlike(kinds, fatal)
	}
	shown := min(mostFigures, max(upTo(failure), min(leastFigures, upTo(max(warning, kinds[0].gravity)))))
	lines := []string{f.heading()}
	for _, k := range kinds[:shown] {
		lines = append(lines, f.line(k, detail{width: 160, times: 2}))
	}
	for g, name := range [...]string{fatal: "fatal error", failure: "error", warning: "warning"} {
		var n, entries int64
		for _, k := range kinds[shown:] {
			if k.gravity == gravity(g) {
				n, entries = n+1, entries+k.count
			}
		}
		if f.held[g] >= maxKinds { // They are no longer all told apart, or counted.
			lines = append(lines, "and many more kinds of "+name)
		} else if n > 0 {
			lines = append(lines, fmt.Sprintf("and %s of %s, in %s", value.Counted(n, "more kind", "more kinds"), name, value.Counted(entries, "entry", "entries")))
		}
	}
	return lines
}

// troubleSpan returns the times of the first error and the last; with no errors, of the warnings.
func troubleSpan(kinds []*kind) string {
	var all span
	for _, k := range kinds {
		if k.gravity <= min(warning, max(failure, kinds[0].gravity)) {
			all.join(k.span)
		}
	}
	if first, last := toSeconds(all.first), toSeconds(all.last); first != last {
		return first + " – " + last
	}
	return toSeconds(all.first)
}

// text lists the kinds in budget characters. It gives up routine entries first,
// then detail, and only then a kind of warning or error.
func (f *folded) text(kinds []*kind, budget int) (text string, complete bool) {
	if text, shown := f.list(kinds, detail{2 * maxMessage, 2}, 2*maxMessage, budget); shown == len(kinds) {
		return text, true
	}
	for _, from := range [...]gravity{routine, warning, failure} {
		kinds = mergeAlike(kinds, from)
		for _, d := range [...]detail{{240, 2}, {160, 2}, {160, 1}, {120, 1}, {120, 0}} {
			if text, ok := f.listGrave(kinds, d, budget); ok {
				return text, false
			}
		}
	}
	for _, width := range [...]int{100, 80, 60} {
		var ok bool
		if text, ok = f.listGrave(mergeByStart(kinds, width), detail{width: width}, budget); ok {
			break
		}
	}
	return text, false
}

// listGrave is list, and reports whether every warning and worse is there.
func (f *folded) listGrave(kinds []*kind, d detail, budget int) (string, bool) {
	text, shown := f.list(kinds, d, min(d.width, routineWidth), budget)
	return text, shown == len(kinds) || shown > 0 && kinds[shown].gravity > warning
}

// list returns the heading and as many of kinds as fit, and how many those are. A kind below a warning gets lesserWidth.
func (f *folded) list(kinds []*kind, d detail, lesserWidth, budget int) (string, int) {
	const reserve = len("\nand 1234567890 more entries of other kinds")
	var b strings.Builder
	b.WriteString(f.heading())
	used, left, shown := chars(b.String()), f.entries, 0
	for _, k := range kinds {
		switch {
		case k.gravity > warning && lesserWidth < d.width:
			d = detail{width: lesserWidth}
		case k.gravity == fatal && shown == 0:
			// The gravest entry is never cut for the sake of lesser ones.
			first := f.line(k, detail{max(d.width, min(maxMessage, budget/6)), 2})
			b.WriteString("\n" + first)
			used, left, shown = used+1+chars(first), left-k.count, 1
			continue
		}
		line := f.line(k, d)
		if used += 1 + chars(line); shown > 0 && (used > budget || used+reserve > budget && left > k.count) {
			break
		}
		b.WriteString("\n" + line)
		left -= k.count
		shown++
	}
	if left > 0 {
		fmt.Fprintf(&b, "\nand %s of other kinds", value.Counted(left, "more entry", "more entries"))
	}
	if chars(b.String()) > budget {
		return Clip(b.String(), budget), 0
	}
	return b.String(), shown
}

func (f *folded) heading() string {
	text := value.Counted(f.entries, "log entry", "log entries")
	if f.first != "" {
		text += " from " + toSeconds(f.first) + " to " + toSeconds(f.last)
	}
	separator := ": "
	for g, name := range [...]string{fatal: "FATAL", failure: "ERROR", warning: "WARNING"} {
		if f.counts[g] > 0 {
			text, separator = fmt.Sprintf("%s%s%d %s", text, separator, f.counts[g], name), ", "
		}
	}
	return text
}

// line returns a kind as "ERROR (12 times, 10:02:11 to 10:40:03): message".
func (f *folded) line(k *kind, d detail) string {
	var facts []string
	if k.count > 1 {
		facts = append(facts, fmt.Sprintf("%d times", k.count))
	}
	switch first, last := f.shorten(k.first), f.shorten(k.last); {
	case d.times == 0 || first == "":
	case first == last:
		facts = append(facts, first)
	case d.times == 1:
		facts = append(facts, "from "+first)
	default:
		facts = append(facts, first+" to "+last)
	}
	head := k.level
	if facts != nil {
		head = strings.TrimSpace(head + " (" + strings.Join(facts, ", ") + ")")
	}
	if head == "" {
		return Clip(k.example, d.width)
	}
	return head + ": " + Clip(k.example, d.width)
}

// shorten returns only the time of day if the whole log lies in one day. Digits are dear in tokens.
func (f *folded) shorten(stamp string) string {
	stamp = toSeconds(stamp)
	clock := clockAt(stamp)
	if clock < 0 || !strings.HasPrefix(readable(f.first), stamp[:clock]) || !strings.HasPrefix(readable(f.last), stamp[:clock]) {
		return stamp
	}
	return stamp[clock : clock+len("15:04:05")]
}

// readable spells out a time that is a count since 1970, and leaves any other as it is written.
func readable(stamp string) string {
	if whole, _, _ := strings.Cut(stamp, "."); len(whole) >= len("1000000000") && ascii.AllDigits(whole) {
		if t, ok := value.OfUTCStamp(stamp).Time(time.UTC); ok {
			return t.Format(time.DateTime) + " UTC"
		}
	}
	return stamp
}

// toSeconds returns a time that a person can read, without its fraction of a second.
func toSeconds(stamp string) string {
	stamp = readable(squeeze(stamp))
	end := clockAt(stamp) + len("15:04:05")
	if end < len("15:04:05") || end == len(stamp) || stamp[end] != '.' && stamp[end] != ',' {
		return stamp
	}
	return stamp[:end] + strings.TrimLeft(stamp[end+1:], "0123456789")
}

// clockAt returns where the last hh:mm:ss in a time starts, or -1.
func clockAt(stamp string) int {
	for i := len(stamp) - len("15:04:05"); i >= 0; i-- {
		if stamp[i+2] == ':' && stamp[i+5] == ':' && ascii.IsDigit(stamp[i]) && ascii.IsDigit(stamp[i+7]) {
			return i
		}
	}
	return -1
}
