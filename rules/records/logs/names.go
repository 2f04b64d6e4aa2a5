package logs

import (
	"net/netip"
	"slices"
	"strings"

	"filemill/rules/ascii"
)

// named names the last part after what its values look like, or else usual.
func (d *draft) named(usual string) *draft {
	if d == nil {
		return nil
	}
	name := usual
	key := commonest(d.rows, func(r row) string { return keyOf(r.value) })
	switch p := d.last(); {
	case key != "" && d.nearlyAll(func(r row) bool { return keyOf(r.value) == key }):
		name = key
	case d.mostly(valueIs(isAddress)):
		name = "ip"
	case d.mostly(valueIs(isProcess)):
		if name = "pid"; d.has(func(p *part) bool { return p.name == "pid" }) {
			name = "tid"
		}
	case d.mostly(valueIs(isUUID)):
		name = "id"
	case d.mostly(valueIs(isSource)):
		name = "source"
	case d.mostly(valueIs(isQualified)) && (usual != "field" || d.has((*part).isStamp)), usual == "field" && p.kind == aCell && len(d.parts) > 1:
		name = "logger"
	case len(d.parts) == 1 && p.text == "|":
		name = "service"
	}
	return d.renamed(name)
}

func (d *draft) renamed(name string) *draft {
	taken := slices.Clone(mainColumns[:])
	for _, p := range d.parts[:len(d.parts)-1] {
		taken = append(taken, p.name)
	}
	d.last().name = FreeName(name, taken)
	return d
}

// keyOf returns the name that a field gives itself, as [client 10.0.0.1] and
// user=ann do.
func keyOf(s string) string {
	end := lettersEnd(s, 0)
	if key := s[:end]; peek(s, end) == '=' && len(key) > 1 || peek(s, end) == ' ' && slices.Contains([]string{"pid", "client"}, key) {
		return strings.ToLower(key)
	}
	return ""
}

func isAddress(s string) bool {
	_, err := netip.ParseAddr(s)
	return err == nil
}

// isProcess recognises 42 and 42#7.
func isProcess(s string) bool {
	pid, tid, both := strings.Cut(s, "#")
	return isNumber(pid) && len(pid) < 9 && (!both || isNumber(tid))
}

// isProgress recognises 3/10 and 30%, which begin messages.
func isProgress(s string) bool {
	end := ascii.DigitsEnd(s, 0)
	return end > 0 && (s[end:] == "%" || peek(s, end) == '/' && isNumber(s[end+1:]))
}

// isSource recognises main.go:12.
func isSource(s string) bool {
	file, line, _ := strings.Cut(s, ":")
	return isNumber(line) && strings.Contains(file, ".") && isLetter(file[len(file)-1]) && !strings.Contains(file, " ")
}

// isPlainWord reports whether s could be a word of a sentence.
func isPlainWord(s string) bool {
	return s != "" && lettersEnd(s, 0) == len(s) && s[1:] == strings.ToLower(s[1:])
}

// isVerb recognises Starting and failed.
func isVerb(s string) bool {
	return isPlainWord(s) && (strings.HasSuffix(s, "ed") || strings.HasSuffix(s, "ing") && isUpper(s[0]))
}

// isName reports whether s could name a logger.
func isName(s string) bool {
	if !isLetter(peek(s, 0)) && peek(s, 0) != '_' {
		return false
	}
	for i := range len(s) {
		if !isWord(s[i]) && !oneOf(s[i], ".:$-/@#[]()<>") {
			return false
		}
	}
	return !strings.Contains(s, "://") && !isDataFile(s)
}

// isDataFile recognises the names of files and sites, which a logger's may resemble.
func isDataFile(s string) bool {
	if strings.HasSuffix(s, ".com") || strings.HasSuffix(s, ".org") {
		return true
	}
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && strings.Count(s, ".") == 1 && slices.Contains(
		[]string{"txt", "csv", "pdf", "jpg", "png", "zip", "gz", "xlsx", "docx", "html", "json", "xml", "yaml"}, strings.ToLower(s[dot+1:]))
}

// isCode reports whether s is a name from a program's source, not a word.
func isCode(s string) bool {
	if !isName(s) {
		return isSurelyField(s)
	}
	camel := !isCapitals(s) && s[1:] != strings.ToLower(s[1:])
	return isQualified(s) || camel || strings.ContainsAny(s, "_[:") && !ascii.IsDigit(s[len(s)-1]) || strings.Count(s, ":") == 2
}

// isMessageCode recognises AB01234 and XYZ-0042E, which number a message and belong to it.
func isMessageCode(s string) bool {
	letters := lettersEnd(s, 0)
	first := skip(s, letters, '-')
	end := ascii.DigitsEnd(s, first)
	return letters > 1 && isCapitals(s[:letters]) && end-first >= 4 && (end == len(s) || isCapitals(s[end:]))
}

// isSurelyField recognises main.go:12, pid=42 and a UUID.
func isSurelyField(s string) bool {
	return isSource(s) && isName(s) || isUUID(s) ||
		slices.Contains([]string{"pid", "tid", "thread", "logger"}, keyOf(s)) && isWord(s[len(s)-1])
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && strings.Trim(strings.ToLower(s), "0123456789abcdef-") == ""
}

// isQualified recognises app.db, app::db and main.go:12.
func isQualified(s string) bool {
	return isName(s) && isWord(s[len(s)-1]) && (strings.Contains(s, ".") || strings.Contains(s, "::"))
}

func isLongQualified(s string) bool {
	return isSource(s) || isQualified(s) && (strings.Count(s, ".") > 1 || strings.Contains(s, "::"))
}
