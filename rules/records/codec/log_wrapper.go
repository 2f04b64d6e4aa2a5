package codec

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/level"
	"filemill/rules/records/logs"
	"filemill/rules/value"
)

// wrapped is a line of a program, as what collected it wrote it down.
type wrapped struct {
	text    string        // the program's own
	program string        // tells it from the others in the file
	stream  string        // in which the rest of a partial line comes
	partial bool          // the line goes on in the next one
	outer   *value.Record // the wrapper's date, level and further columns, or nil; the next line reuses it
}

// unwrapper reports false for a line that is not wrapped. It belongs to one goroutine.
type unwrapper func(line string) (wrapped, bool)

// wrapper is one way of wrapping lines. What it unescapes goes into objects.
type wrapper struct {
	open func(objects *objectReader) unwrapper
	// proof is set where a program's own header may look like the wrapper. It then
	// wraps only if most lines are JSON inside, or have a layout that passes.
	proof func(*logs.Layout) bool
}

// wrappers returns those that the lines may be in, the surest first.
func (f *file) wrappers(lines []string) []wrapper {
	all := []wrapper{{open: openJournal}, {open: openCRI}}
	if !slices.Contains(f.Names, "log") { // A job that asks for Docker's own key gets it.
		all = append(all, wrapper{open: openDocker})
	}
	for _, cut := range []func(string) (string, string, bool){cutPod, cutService} {
		stamped := mostly(lines, func(line string) bool { _, text, _ := cut(line); return runtimeStampEnd(text) > 0 })
		numbered := mostly(lines, func(line string) bool {
			name, _, _ := cut(line)
			return isNumbered(name) || strings.Contains(name, "/")
		})
		w := wrapper{open: openPrefixed(cut, stamped)}
		if !numbered && !stamped {
			w.proof = func(l *logs.Layout) bool { return l.IsTimed() || l.IsKnown() }
		}
		all = append(all, w)
	}
	all = append(all, wrapper{openStamped, (*logs.Layout).IsTimed})
	if layout := f.syslogLayout(lines); layout != nil {
		all = append(all, wrapper{openSyslog(layout), func(l *logs.Layout) bool { return l.IsTimed() && l.IsKnown() }})
	}
	return all
}

func outerRecord(columns ...string) *value.Record {
	schema := logs.NewSchema(columns...)
	return &value.Record{Schema: schema, Values: make([]value.Value, len(schema.Names))}
}

func stampOrMissing(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.OfStamp(text, value.YearFirst, time.Time{})
}

func isDockers(keys *value.Schema) bool {
	return slices.Contains(keys.Names, "log") && slices.Contains(keys.Names, "stream") && slices.Contains(keys.Names, "time")
}

// openDocker reads Docker's json-file. A line that is cut at 16 KB lacks its line end.
func openDocker(objects *objectReader) unwrapper {
	return func(line string) (wrapped, bool) {
		outer, ok := objects.read(line, 1)
		if !ok || !isDockers(objects.record.Schema) {
			return wrapped{}, false
		}
		text, ended := strings.CutSuffix(outer.Values[messageColumn].String(), "\n")
		// Some collectors drop every line end, and a line that was cut is long.
		return wrapped{text: text, stream: outer.Get("stream").String(), partial: !ended && len(text) >= 4<<10, outer: outer}, true
	}
}

// openCRI reads the files of Kubernetes: a time, a stream, F or P, and the line.
func openCRI(*objectReader) unwrapper {
	outer := outerRecord("stream")
	return func(line string) (wrapped, bool) {
		stamp, rest, _ := strings.Cut(line, " ")
		stream, rest, _ := strings.Cut(rest, " ")
		flag, text, _ := strings.Cut(rest, " ")
		if stream != "stdout" && stream != "stderr" || flag != "F" && flag != "P" || len(stamp) < len("2006-01-02T15:04:05Z") || stamp[10] != 'T' {
			return wrapped{}, false
		}
		outer.Values[dateColumn], outer.Values[messageColumn+1] = stampOrMissing(stamp), value.OfText(stream)
		return wrapped{text: text, stream: stream, partial: flag == "P", outer: outer}, true
	}
}

func isJournals(keys *value.Schema) bool { return slices.Contains(keys.Names, "__REALTIME_TIMESTAMP") }

// openJournal reads what journalctl -o json prints.
func openJournal(objects *objectReader) unwrapper {
	return func(line string) (wrapped, bool) {
		outer, ok := objects.read(line, 1)
		if !ok || !isJournals(objects.record.Schema) {
			return wrapped{}, false
		}
		if micro, err := strconv.ParseInt(outer.Values[dateColumn].String(), 10, 64); err == nil {
			outer.Values[dateColumn] = stampOrMissing(time.UnixMicro(micro).UTC().Format("2006-01-02 15:04:05.999999 UTC"))
		}
		program := outer.Get("CONTAINER_NAME").String() + outer.Get("SYSLOG_IDENTIFIER").String()
		return wrapped{text: journalText(outer.Values[messageColumn]), program: program, outer: outer,
			partial: outer.Get("CONTAINER_PARTIAL_MESSAGE").String() == "true"}, true
	}
}

// journalText reads a message, which is a list of bytes if it has colours or is not UTF-8.
func journalText(message value.Value) string {
	if message.Kind() != value.JSON {
		return message.String()
	}
	var text []byte
	for _, item := range message.Members() {
		b, err := strconv.ParseUint(item.String(), 10, 8)
		if err != nil {
			return message.String()
		}
		text = append(text, byte(b))
	}
	return strings.ToValidUTF8(string(text), "\ufffd")
}

// cutService cuts Compose's "web-1  | " from a line.
func cutService(line string) (service, text string, ok bool) {
	if strings.IndexByte(line, '|') < 0 { // It is quicker to rule out than " |".
		return "", "", false
	}
	service, text, ok = strings.Cut(line, " |")
	service = strings.TrimRight(service, " ")
	if !ok || service == "" || ascii.IsDigit(service[0]) || strings.ContainsAny(service, " \t[(:=\"") || level.OfWord(service) != "" || text != "" && text[0] != ' ' {
		return "", "", false
	}
	return service, strings.TrimPrefix(text, " "), true
}

// isNumbered recognises the names that Compose gives, as web-1 and shop_web_1.
func isNumbered(service string) bool {
	name := strings.TrimRight(service, "0123456789")
	return name != service && len(service)-len(name) < 3 && service[len(name)] != '0' && strings.TrimRight(name, "-_") != name
}

// cutPod cuts kubectl's "[pod/web-7f9/app] " from a line.
func cutPod(line string) (service, text string, ok bool) {
	if !strings.HasPrefix(line, "[pod/") {
		return "", "", false
	}
	service, text, ok = strings.Cut(line[len("[pod/"):], "]")
	return service, strings.TrimPrefix(text, " "), ok
}

// runtimeStampEnd scans the time that --timestamps puts before a line, or returns 0.
func runtimeStampEnd(line string) int {
	const size = len("2006-01-02T15:04:05.000000000")
	stamp, _, _ := strings.Cut(line, " ")
	if len(stamp) <= size || len(stamp) > size+len("+00:00") || stamp[10] != 'T' || ascii.DigitsEnd(stamp, len("2006-01-02T15:04:05.")) != size {
		return 0
	}
	return len(stamp)
}

// openPrefixed reads lines that begin with the name of their service, and then perhaps a time.
func openPrefixed(cut func(string) (string, string, bool), stamped bool) func(*objectReader) unwrapper {
	return func(*objectReader) unwrapper {
		outer := outerRecord("service")
		return func(line string) (wrapped, bool) {
			service, text, ok := cut(line)
			if end := runtimeStampEnd(text); stamped {
				outer.Values[dateColumn], text = stampOrMissing(text[:end]), strings.TrimPrefix(text[end:], " ")
			}
			outer.Values[messageColumn+1] = value.OfText(service)
			return wrapped{text: text, program: service, outer: outer}, ok
		}
	}
}

func openStamped(*objectReader) unwrapper {
	outer := outerRecord()
	return func(line string) (wrapped, bool) {
		end := runtimeStampEnd(line)
		outer.Values[dateColumn] = stampOrMissing(line[:end])
		return wrapped{text: strings.TrimPrefix(line[end:], " "), outer: outer}, end > 0
	}
}

// syslogLayout returns nil unless the lines are syslog's.
func (f *file) syslogLayout(lines []string) *logs.Layout {
	lines, options := lines[:min(len(lines), 20)], logs.Options{NotAfter: f.Modified, DateOrder: f.DateOrder}
	if !slices.ContainsFunc(lines, logs.MayBeSyslog) {
		return nil
	}
	// Learning is most of the cost of a small log, and two lines show whether it is worth it here.
	layout, ok := logs.Detect(strings.Join(lines[len(lines)/2:min(len(lines), len(lines)/2+2)], "\n"), options)
	if !ok || layout.IsSyslog() {
		layout, ok = logs.Detect(strings.Join(lines, "\n"), options)
	}
	if !ok || !layout.IsSyslog() {
		return nil
	}
	return layout
}

// openSyslog reads what journalctl prints of a service, and what syslog keeps of one.
func openSyslog(layout *logs.Layout) func(*objectReader) unwrapper {
	return func(*objectReader) unwrapper {
		parser := layout.Parser(nil)
		return func(line string) (w wrapped, ok bool) {
			_, _ = parser.Parse(line, 1, func(r *value.Record) error { w.outer = r; return nil }) // Only emit can fail.
			if w.outer == nil || w.outer.Values[dateColumn].IsMissing() {
				return wrapped{}, false
			}
			// The blanks before the message, but for one, are those of a trace.
			header := strings.TrimRight(strings.TrimSuffix(w.outer.Text, w.outer.Values[messageColumn].String()), " \t")
			w.text, w.program = strings.TrimPrefix(w.outer.Text[len(header):], " "), w.outer.Get("program").String()
			return w, true
		}
	}
}
