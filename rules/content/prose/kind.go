package prose

import (
	"net/netip"
	"regexp"
	"strings"
	"sync"

	"filemill/rules/value"
)

var (
	emailPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\p{Latin}\d_][\p{Latin}\d._%+'-]*@(?:[\p{Latin}\d-]+\.)+\p{Latin}{2,}`)
	})
	urlPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:(?:https?|ftp)://|www\.)[^\s\x{a0}<>"“”‘’«»，。；、（）「」]+`)
	})
	addressPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w*[.:][\w.:]+`) })
)

// OfKind returns each email, url, ip or date in text, in order and as written.
// It reports false for any other kind.
func OfKind(text, kind string) ([]string, bool) {
	switch strings.ToLower(kind) {
	case "email":
		return emailPattern().FindAllString(text, -1), true
	case "url":
		return findAll(urlPattern(), text, trimURL), true
	case "ip":
		return findAll(addressPattern(), text, addressIn), true
	case "date":
		return value.FindDates(text), true
	}
	return nil, false
}

func findAll(pattern *regexp.Regexp, text string, refine func(string) string) []string {
	var finds []string
	for _, match := range pattern.FindAllString(text, -1) {
		if found := refine(match); found != "" {
			finds = append(finds, found)
		}
	}
	return finds
}

// trimURL gives the sentence back its punctuation, and the brackets that the URL did not open.
func trimURL(url string) string {
	url, _, _ = strings.Cut(url, "](")
	round, square := strings.Count(url, ")")-strings.Count(url, "("), strings.Count(url, "]")-strings.Count(url, "[")
	for {
		switch url = strings.TrimRight(url, ".,;:!?'*`"); {
		case round > 0 && strings.HasSuffix(url, ")"):
			round--
		case square > 0 && strings.HasSuffix(url, "]"):
			square--
		default:
			return url
		}
		url = url[:len(url)-1]
	}
}

// addressIn returns the address in a run of words, dots and colons, such as
// "from:10.0.0.1:8080.", or nothing for a time, a version or a name.
func addressIn(run string) string {
	for _, whole := range []string{run, strings.TrimRight(run, ".:")} {
		if _, err := netip.ParseAddr(whole); err == nil && hasDigit(whole) {
			return whole
		}
	}
	for part := range strings.SplitSeq(run, ":") {
		part = strings.Trim(part, ".")
		if _, err := netip.ParseAddr(part); err == nil {
			return part
		}
	}
	return ""
}
