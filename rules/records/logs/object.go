package logs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/level"
	"filemill/rules/value"
)

// Object says where the JSON objects with one list of keys have their date,
// their level and their message.
type Object struct {
	// Keys are the indexes of those three, or -1.
	Keys    [3]int
	nests   []int  // indexes of inner objects, such as "fields", that may hold any of the three
	named   int    // index of a level's name beside its number, or -1
	status  int    // index of a key that has the level only if its value is one, or -1
	implied string // the level, where no key has it
	scale   scale
}

// scale names a level's number, or returns "".
type scale func(n int) string

// ObjectOf works out the roles of keys.
func ObjectOf(keys []string) *Object {
	find := func(names ...string) int {
		return slices.IndexFunc(keys, func(key string) bool { return slices.Contains(names, strings.ToLower(key)) })
	}
	o := &Object{Keys: roleIndexes(keys), implied: impliedLevel(keys), scale: tens}
	o.named, o.status = find("level_name", "levelname", "severitytext", "severity_text"), find("status")
	date, severity, message := &o.Keys[dateColumn], &o.Keys[levelColumn], &o.Keys[messageColumn]
	if *severity < 0 {
		*severity = find("levelno", "severitynumber", "severity_number")
	}
	switch {
	case find("__realtime_timestamp") >= 0:
		*severity, o.scale = find("priority"), syslogScale
	case find("short_message") >= 0, find("facility") >= 0:
		o.scale = syslogScale
	case *severity < 0:
	case *severity == find("levelno"):
		o.scale = pythonScale
	case *severity == find("severitynumber", "severity_number"):
		o.scale = telemetryScale
	case find("channel") >= 0:
		o.scale = monologScale
	case find("pid") >= 0 && find("hostname") >= 0:
		o.scale = func(n int) string { return cmp.Or(tens(n), "LEVEL"+strconv.Itoa(n)) } // pino lets a program add levels
	}
	// These words mean other things in a table, so they count only beside a level or a stream.
	if (*severity >= 0 || find("stream") >= 0) && *message < 0 {
		*message = find("event", "body", "text", "log")
	}
	if *severity >= 0 && *date < 0 {
		*date = find("instant")
	}
	for i, key := range keys {
		if slices.Contains([]string{"fields", "@fields", "record", "log", "jsonPayload", "data", "attributes"}, key) {
			o.nests = append(o.nests, i)
		}
	}
	return o
}

// Read picks the date, level and message from an object's values. The date is as the object has it.
func (o *Object) Read(values []value.Value) (date, severity, message value.Value) {
	date, severity, message = o.find(values, dateColumn), o.find(values, levelColumn), o.find(values, messageColumn)
	if date.Kind() == value.JSON {
		date = member(date, "$date", "repr", "epochSecond")
	}
	if severity.Kind() == value.JSON {
		severity = member(severity, "name", "levelStr")
	} else if o.named >= 0 && severity.Kind() == value.Number && values[o.named].Kind() == value.Text {
		severity = values[o.named]
	}
	if severity.IsMissing() && o.status >= 0 && sureLevel(values[o.status].String()) != "" {
		severity = values[o.status]
	}
	return date, o.level(severity), message
}

// LooseLevel returns the level of an object where its message counts too, and
// where it has no level, any of its values that names one.
func LooseLevel(severity, message value.Value, values []value.Value) value.Value {
	own := severity.String()
	for i := 0; own == "" && i < len(values); i++ {
		own = sureLevel(values[i].String())
	}
	if name := looseLevel(own, message.String()); name != severity.String() && severity.Kind() != value.Number {
		return value.OfLevel(name)
	}
	return severity
}

func (o *Object) find(values []value.Value, column int) value.Value {
	key := o.Keys[column]
	if key < 0 {
		return o.nested(values, column, value.Value{})
	}
	if values[key].Kind() == value.JSON && slices.Contains(o.nests, key) {
		return o.nested(values, column, values[key])
	}
	return values[key]
}

func (o *Object) nested(values []value.Value, column int, otherwise value.Value) value.Value {
	for _, nest := range o.nests {
		if values[nest].Kind() != value.JSON {
			continue
		}
		for key, v := range values[nest].Members() {
			if roleColumn(key) == column {
				return v
			}
		}
	}
	return otherwise
}

// member returns what the object v has under the first of keys that it has, and else v.
func member(v value.Value, keys ...string) value.Value {
	for _, key := range keys {
		if m := v.Member(key); m.Kind() == value.Text || m.Kind() == value.Number {
			return m
		}
	}
	return v
}

func (o *Object) level(v value.Value) value.Value {
	if o.implied != "" && o.Keys[levelColumn] < 0 {
		return value.OfLevel(o.implied)
	}
	if v.Kind() != value.Text && v.Kind() != value.Number {
		return v
	}
	if name, ok := level.Name(v.String()); ok {
		return value.OfLevel(name)
	}
	if n, err := strconv.Atoi(v.String()); err == nil && o.scale(n) != "" {
		return value.OfLevel(o.scale(n))
	}
	if v.Kind() == value.Number {
		return value.OfLevelNumber(v.String())
	}
	return value.OfLevel(strings.ToUpper(v.String()))
}

func nth(n int, names ...string) string {
	if n < 0 || n >= len(names) {
		return ""
	}
	return names[n]
}

var sixLevels = []string{"TRACE", "DEBUG", "INFO", "WARNING", "ERROR", "FATAL"}

// tens is the scale of pino and bunyan.
func tens(n int) string {
	if n%10 != 0 {
		return ""
	}
	return nth(n/10-1, sixLevels...)
}

func pythonScale(n int) string { return nth(n/10, sixLevels...) }

func syslogScale(n int) string {
	return nth(n, "FATAL", "FATAL", "FATAL", "ERROR", "WARNING", "NOTICE", "INFO", "DEBUG")
}

// telemetryScale is OpenTelemetry's, which has four numbers for each level.
func telemetryScale(n int) string { return nth((n+3)/4-1, sixLevels...) }

func monologScale(n int) string {
	if n == 250 {
		return "NOTICE"
	}
	return cmp.Or(nth(n/100-1, "DEBUG", "INFO", "WARNING", "ERROR", "FATAL", "FATAL"), tens(n))
}
