package logs

import "strings"

// The scanners here are those of a header's fields. Each returns where the
// field ends, or -1, and some its value, if that is less than all of it.

// markEnd scans a punctuation mark. The dash of -5 or --flag is none, and stays in the message.
func markEnd(line string, at int, mark string) int {
	end := at + len(mark)
	if peek(line, at) != mark[0] || len(mark) > 1 && !strings.HasPrefix(line[at:], mark) {
		return -1
	}
	if mark[0] == '-' && isBlank(peek(line, at-1)) && !endsToken(line, end) && line[end] != '[' {
		return -1
	}
	return end
}

func group(line string, at int, opener byte) (span, int) {
	if peek(line, at) != opener {
		return span{}, -1
	}
	closer := opener + 2
	if opener == '(' {
		closer = ')'
	}
	for depth, i := 1, at+1; ; {
		n := strings.IndexByte(line[i:], closer)
		if n < 0 {
			return span{}, -1
		}
		if inside := line[i : i+n]; strings.IndexByte(inside, opener) >= 0 {
			depth += strings.Count(inside, line[at:at+1])
		}
		i += n + 1
		if depth--; depth == 0 {
			return span{at + 1, i - 1}.trim(line), i
		}
	}
}

func tokenEnd(line string, at int, blank byte) int {
	if n := strings.IndexByte(line[at:], blank); n >= 0 {
		return at + n
	}
	if at == len(line) {
		return -1
	}
	return len(line)
}

// name scans "app.db:" and "app.db -". The name may be empty.
func name(line string, at int, separator string) (span, int) {
	end := tokenEnd(line, at, ' ')
	if end < 0 {
		return span{}, -1
	}
	if word := line[at:end]; len(separator) == 1 && peek(word, len(word)-1) == separator[0] {
		return span{at, end - len(separator)}, end
	}
	next := blanksEnd(line, end)
	if !strings.HasPrefix(line[next:], separator) || !endsToken(line, next+len(separator)) {
		return span{}, -1
	}
	return span{at, end}, next + len(separator)
}

func cell(line string, at int, separator string) (span, int) {
	n := strings.Index(line[at:min(len(line), at+maxField)], separator)
	if n < 0 {
		return span{}, -1
	}
	return span{at, at + n}.trim(line), at + n + len(separator)
}

// tag scans up to the first colon that ends a word. A program's name may have
// a few words, but a sentence is none.
func tag(line string, at int) (span, int) {
	spaces := 0
	for i := at; i < min(len(line), at+maxField) && spaces < 4; i++ {
		switch c := line[i]; {
		case c == ':' && endsToken(line, i+1):
			value := span{at, i}.trim(line)
			if spaces < 2 || oneOf(peek(line, value.to-1), "])") {
				return value, i + 1
			}
			return span{}, -1
		case c == ' ' && !oneOf(peek(line, i+1), " :") && peek(line, i-1) != '(':
			spaces++
		}
	}
	return span{}, -1
}

// splitTag parts sshd[42] and Camera( 42).
func splitTag(line string, whole span) (program, pid span) {
	for i := whole.from; i < whole.to; i++ {
		if line[i] != '[' && line[i] != '(' {
			continue
		}
		if inner, end := group(line[:whole.to], i, line[i]); end == whole.to && isNumber(inner.of(line)) {
			return span{whole.from, i}.trim(line), inner
		}
	}
	return whole, span{}
}

// gap scans up to a level that follows mark and stands out.
func gap(line string, at int, mark byte) (span, int) {
	for i := at; i < min(len(line), at+maxField); i++ {
		if peek(line, i-1) != mark {
			continue
		}
		start := blanksEnd(line, i)
		if _, end := levelAt(line, start); end > 0 && standsOut(line, span{start, end}, mark, line[at:max(at, i-1)]) {
			return span{at, max(at, i-1)}.trim(line), start
		}
	}
	return span{}, -1
}

// standsOut reports whether a level's word is written as no sentence would: ERROR, level=error, [core:error] or syslog's daemon.err.
func standsOut(line string, level span, mark byte, before string) bool {
	if isCapitals(level.of(line)) || mark == '=' {
		return true
	}
	switch strings.TrimRight(before, "01234567") {
	case "kern", "user", "mail", "daemon", "auth", "authpriv", "syslog", "cron", "local":
		return mark == '.'
	}
	return mark != ' ' && oneOf(peek(line, blanksEnd(line, level.to)), "])>|")
}

// sessionEnd scans the words that say whom a server is working for, and which
// the lines of its own work lack.
func sessionEnd(line string, at int) int {
	end := -1
	for next := at; next < min(len(line), at+maxField); next = blanksEnd(line, end) {
		stop := tokenEnd(line, next, ' ')
		if !strings.ContainsAny(line[next:stop], "@=") {
			break
		}
		end = stop
	}
	return end
}

func quote(line string, at int) (span, int) {
	if peek(line, at) != '"' {
		return span{}, -1
	}
	for i := at + 1; ; i++ {
		n := strings.IndexByte(line[i:], '"')
		if n < 0 {
			return span{}, -1
		}
		i += n
		slashes := 0
		for line[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return span{at + 1, i}, i + 1
		}
	}
}

// dataEnd scans syslog's structured data, whose quoted values may hold brackets.
func dataEnd(line string, at int) int {
	if peek(line, at) == '-' {
		return at + 1
	}
	end := -1
	for i := at; peek(line, i) == '['; end = i {
		for ; peek(line, i) != ']'; i++ {
			if i >= len(line) {
				return end
			}
			if _, closed := quote(line, i); closed > 0 {
				i = closed - 1
			}
		}
		i++
	}
	return end
}

// client scans the first of a request's addresses.
func client(line string, at int) (span, int) {
	end := tokenEnd(line, at, ' ')
	if end > 0 {
		if n := strings.IndexByte(line[at:end], ','); n > 0 {
			end = at + n
		}
	}
	return span{at, end}, end
}

// proxies scans the addresses that follow the first, each after a comma.
func proxies(line string, at int) (span, int) {
	end := at
	for peek(line, end) == ',' {
		if _, end = client(line, blanksEnd(line, end+1)); end < 0 {
			return span{}, -1
		}
	}
	if end == at {
		return span{}, -1
	}
	return span{at + 1, end}.trim(line), end
}
