package logs

import (
	"slices"
	"strings"
)

// Role returns "date", "level" or "message" for the keys under which structured
// logs keep those, and "" for any other key.
func Role(key string) string {
	switch strings.ToLower(key) {
	case "date", "time", "ts", "t", "timestamp", "@timestamp", "@t", "datetime", "asctime",
		"timemillis", "timeunixnano", "__realtime_timestamp":
		return "date"
	case "level", "lvl", "severity", "levelname", "loglevel", "log_level", "log.level", "level_name", "@level", "@l",
		"severitytext", "severity_text", "error_severity":
		return "level"
	case "message", "msg", "@message", "@m", "@mt", "short_message", "renderedmessage", "messagetemplate", "textpayload":
		return "message"
	}
	return ""
}

// roleColumn returns the column that key fills, or -1.
func roleColumn(key string) int { return slices.Index(mainColumns[:], Role(key)) }

// roleIndexes returns the indexes of the keys that hold the date, the level and the
// message, or -1.
func roleIndexes(keys []string) (roles [3]int) {
	for i, role := range mainColumns {
		if roles[i] = slices.Index(keys, role); roles[i] < 0 {
			roles[i] = slices.IndexFunc(keys, func(key string) bool { return Role(key) == role })
		}
	}
	if roles[levelColumn] < 0 && slices.Contains(keys, "t") && slices.Contains(keys, "msg") {
		roles[levelColumn] = slices.Index(keys, "s") // Only beside such short keys is it the severity.
	}
	filled := slices.IndexFunc(keys, func(key string) bool { return Role(key) == "message" && !isTemplate(key) })
	if filled >= 0 && isTemplate(keys[roles[messageColumn]]) {
		roles[messageColumn] = filled
	}
	return roles
}

// isTemplate recognises the keys of a message whose holes are not filled.
func isTemplate(key string) bool { return key == "@mt" || strings.EqualFold(key, "messagetemplate") }

// impliedLevel returns the level of an entry that has keys and none for a level,
// or "". The compact log event format leaves out the commonest one.
func impliedLevel(keys []string) string {
	if slices.Contains(keys, "@t") && (slices.Contains(keys, "@m") || slices.Contains(keys, "@mt")) {
		return "INFO"
	}
	return ""
}
