package logs

import (
	"slices"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// A structured log keeps what went wrong beside the message, which may be the same for every error:
//
//	{"msg":"request errored","err":{"type":"TypeError","message":"no name"}}

// causeRole is what a key says about the cause.
type causeRole int

const (
	noCause     causeRole = iota
	holdsError            // a text, or an object that describes the error
	holdsStack            // frames, with or without an exception among them
	holdsFields           // an object with more keys of the entry
)

// Bounds for the errors that hold errors.
const mostCauses, deepestCause = 8, 6

// roleOfKey returns the role of a key of an entry, or with inError, of a key of an error.
func roleOfKey(key string, inError bool) causeRole {
	if outer, inner, dotted := strings.Cut(key, "."); dotted { // error.message
		if role := roleOfKey(outer, inError); role == holdsError || role == holdsFields {
			return roleOfKey(inner, role == holdsError)
		}
		return noCause
	}
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "error", "err", "errors", "exception", "exc", "excinfo", "exctext", "@x", "thrown", "throwable", "cause", "innerexception",
		"errormessage", "errormsg", "errmsg", "errortype", "exceptionmessage", "exceptiontype":
		return holdsError
	case "stack", "stacktrace", "traceback", "backtrace":
		return holdsStack
	case "fields", "@fields", "record", "jsonpayload", "data", "attributes", "attr", "context", "extra", "meta", "metadata", "properties":
		return holdsFields
	case "type", "name", "class", "kind", "code", "message", "msg", "value", "exctype", "excvalue":
		if inError {
			return holdsError
		}
	}
	return noCause
}

// CauseColumns are the columns of a log that may name the cause of an entry.
type CauseColumns []causeColumn

type causeColumn struct {
	index int
	role  causeRole
}

// CauseColumnsOf picks them by their names.
func CauseColumnsOf(s *value.Schema) (columns CauseColumns) {
	for i, name := range s.Names {
		if role := roleOfKey(name, false); role != noCause {
			columns = append(columns, causeColumn{i, role})
		}
	}
	return columns
}

// Append appends the causes that an entry's values name. None is a part of another.
func (c CauseColumns) Append(causes []string, values []value.Value) []string {
	for _, column := range c {
		causes = appendCauses(causes, values[column.index], column.role, 0)
	}
	return causes
}

func appendCauses(causes []string, v value.Value, role causeRole, depth int) []string {
	switch {
	case role == noCause || depth > deepestCause:
	case v.Kind() == value.JSON:
		for key, member := range v.Members() {
			inner := role // of an item of a list
			if !ascii.IsDigit(peek(key, 0)) {
				inner = roleOfKey(key, role == holdsError)
			}
			causes = appendCauses(causes, member, inner, depth+1)
		}
	case v.Kind() == value.Text && role != holdsFields:
		line, cause := SplitTrace(strings.TrimSpace(v.String()))
		for _, text := range [...]string{strings.TrimSpace(line), cause} {
			if !isSetting(text) && text != "NoneType: None" && (role == holdsError || isException(text)) {
				causes = addCause(causes, text)
			}
		}
	}
	return causes
}

// addCause keeps the fuller of two texts that say the same, as an error's message and its stack do.
func addCause(causes []string, text string) []string {
	if len(causes) == mostCauses || slices.ContainsFunc(causes, func(c string) bool { return strings.Contains(c, text) }) {
		return causes
	}
	return append(slices.DeleteFunc(causes, func(c string) bool { return strings.Contains(text, c) }), text)
}
