package codec

import (
	"slices"
	"strings"

	"filemill/rules/level"
	"filemill/rules/records/logs"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// The W3C extended format, as IIS and CloudFront write it, names its columns in
// a line that starts with #Fields. Each restart writes that line again.

// fieldsOf returns the names in a #Fields line, and nil for any other line.
func fieldsOf(line string) []string {
	const directive = "#fields"
	if len(line) <= len(directive) || !strings.EqualFold(line[:len(directive)], directive) || !strings.ContainsRune(":\t", rune(line[len(directive)])) {
		return nil
	}
	names := line[len(directive)+1:]
	if strings.Contains(names, ",") { // as Exchange writes them
		return strings.Split(strings.TrimSpace(names), ",")
	}
	return strings.Fields(names)
}

// w3cFields returns the lists of fields in text, one for each length, or nil
// unless text begins with directives that include one.
func w3cFields(text string) (lists [][]string) {
	for line := range strings.Lines(text) {
		names := fieldsOf(line)
		if lists == nil && line[0] != '#' && !isBlankLine(line) {
			return nil
		}
		if len(names) > 0 && !slices.ContainsFunc(lists, func(list []string) bool { return len(list) == len(names) }) {
			lists = append(lists, names)
		}
	}
	return lists
}

// w3cLog tells the rows of one list of fields from those of another by their length.
type w3cLog struct {
	lists   [][]string
	columns map[int][]int // by the number of cells
	schema  *value.Schema
	commas  bool
	local   bool // the times are not in UTC
}

func w3cReader(lists [][]string, sample string) logReader {
	l := &w3cLog{lists: lists, columns: map[int][]int{}, schema: logs.NewSchema(), local: strings.Contains(sample, "#Time Format: Local"),
		commas: strings.Contains(sample, strings.Join(lists[0], ","))}
	for _, names := range lists {
		for _, name := range names {
			column := slices.Index(l.schema.Names, name)
			if column < 0 {
				column, l.schema.Names = len(l.schema.Names), append(l.schema.Names, name)
			}
			l.columns[len(names)] = append(l.columns[len(names)], column)
		}
	}
	return logReader{l.schema, cutAtLine, func([]string) logParser { return l.parser() }, true}
}

func (l *w3cLog) parser() logParser {
	record := value.Record{Schema: l.schema, Values: make([]value.Value, len(l.schema.Names))}
	clock := slices.IndexFunc(l.schema.Names, func(name string) bool { return slices.Contains([]string{"time", "date-time", "ts"}, name) })
	var cells []string
	return func(chunk string, line int, emit stream.Emit) (unfit int, err error) {
		err = eachLine(chunk, line, func(text string, line int) error {
			if text = strings.TrimPrefix(text, "\ufeff"); isBlankLine(text) || text[0] == '#' {
				return l.checkDirective(text, line)
			}
			clear(record.Values)
			record.Line, record.Text, record.Values[messageColumn] = line, text, value.OfText(text)
			cells = l.split(text, cells[:0])
			columns := l.columns[len(cells)]
			if columns == nil {
				unfit++
			}
			for i, column := range columns {
				if cells[i] != "-" && cells[i] != "" {
					record.Values[column] = value.OfText(cells[i])
				}
			}
			l.settle(record.Values, clock, text)
			return emit(&record)
		})
		return unfit, err
	}
}

// checkDirective fails at a list of fields by which rows would be misread.
func (l *w3cLog) checkDirective(text string, line int) error {
	names := fieldsOf(text)
	if len(names) == 0 || slices.ContainsFunc(l.lists, func(list []string) bool { return slices.Equal(list, names) }) {
		return nil
	}
	return atLine(line, "#Fields names other columns from here on; split the file at this line, or read it with regex")
}

// settle makes a level of a field of that name, and one date of the day and the time.
func (l *w3cLog) settle(values []value.Value, clock int, text string) {
	if name, ok := level.Name(values[levelColumn].String()); ok {
		values[levelColumn] = value.OfLevel(name)
	}
	stamp := values[dateColumn].String()
	if clock >= 0 {
		day, time := stamp, values[clock].String()
		// Where the row starts with both, they are taken from it, which spares an allocation.
		if size := len(day) + 1 + len(time); day != "" && size <= len(text) && text[len(day)] == ' ' && strings.HasPrefix(text, day) && strings.HasSuffix(text[:size], time) {
			stamp = text[:size]
		} else {
			stamp = strings.TrimSpace(day + " " + time)
		}
	}
	if stamp != "" && !l.local {
		values[dateColumn] = value.OfUTCStamp(stamp)
	} else {
		values[dateColumn] = stampOrMissing(stamp)
	}
}

// split cuts a row at its tabs if it has any, and else at the separator, outside quotes.
func (l *w3cLog) split(text string, cells []string) []string {
	separator := " "
	switch {
	case strings.Contains(text, "\t"):
		separator = "\t"
	case l.commas:
		separator = ","
	default:
		text = strings.TrimSpace(text)
	}
	for more := true; more; {
		var cell string
		if end := closingQuote(text, separator); end > 0 {
			cell = strings.ReplaceAll(text[1:end], `""`, `"`)
			text, more = strings.CutPrefix(text[end+1:], separator)
		} else {
			cell, text, more = strings.Cut(text, separator)
		}
		if cell != "" || separator != " " {
			cells = append(cells, cell)
		}
	}
	return cells
}

// closingQuote returns where the quoted cell ends that text begins with, or 0.
func closingQuote(text, separator string) int {
	if !strings.HasPrefix(text, `"`) {
		return 0
	}
	return strings.Index(text[1:]+separator, `"`+separator) + 1
}
