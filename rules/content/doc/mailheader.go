package doc

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/cention-sany/utf7"

	"filemill/rules/content/charset"
)

// field is a header with parameters, such as Content-Type. The names are in lower case.
// Unlike package mime, it refuses nothing and keeps the bytes of any charset.
type field struct {
	value  string
	params map[string]string
}

var (
	// parameter matches a name with a quoted value, or with one that runs to the next parameter.
	parameter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w*.-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)
	})
	comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)`) })
	// displayName matches the name before an address, with the address's bracket.
	displayName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:=\?[^?]+\?.\?[^?]*\?=|"(?:[^"\\]|\\.)*"|[^,:;<>"])+<`)
	})
	encodedWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`=\?([\w.:-]+)(?:\*[\w-]*)?\?([bBqQ])\?([^?]*)\?=`)
	})
)

func parseField(header string) field {
	header = strings.TrimSpace(header)
	end := strings.IndexAny(header+";", "; \t(")
	f := field{value: strings.ToLower(header[:end]), params: map[string]string{}}
	for _, m := range parameter().FindAllStringSubmatch(header[end:], -1) {
		name, bare := strings.ToLower(m[1]), strings.Trim(m[3], " \t\"")
		if !strings.Contains(name, "name") { // A file's name may hold spaces and brackets.
			bare = bare[:strings.IndexAny(bare+" ", " \t")]
			bare = strings.Trim(bare, "'")
		}
		f.params[name] = cmp.Or(f.params[name], strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(m[2])+bare)
	}
	return f
}

// param returns a parameter's text, which RFC 2231 may have cut into pieces and given a charset.
func (r *partReader) param(f field, name string) string {
	var data []byte
	label := ""
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		piece, isEscaped := f.params[key+"*"]
		if i == 0 && !isEscaped {
			piece, isEscaped = f.params[name+"*"]
		}
		if parts := strings.SplitN(piece, "'", 3); i == 0 && len(parts) == 3 {
			label, piece = parts[0], parts[2]
		}
		plain, isPlain := f.params[key]
		switch {
		case isEscaped:
			data = append(data, unescape(piece, '%')...)
		case isPlain:
			data = append(data, plain...)
		case label != "":
			return strings.TrimSpace(r.decode(data, label))
		default: // Many programs write encoded words here.
			return strings.TrimSpace(r.words(cmp.Or(string(data), f.params[name])))
		}
	}
}

// unescape turns each mark with two hexadecimal digits into its byte.
func unescape(s string, mark byte) []byte {
	var data []byte
	for i := 0; i < len(s); i++ {
		if s[i] == mark && i+2 < len(s) {
			if longer, err := hex.AppendDecode(data, []byte(s[i+1:i+3])); err == nil {
				data, i = longer, i+2
				continue
			}
		}
		data = append(data, s[i])
	}
	return data
}

// header returns the text of every header of one name, on one line.
func (r *partReader) header(p *part, name string) string {
	var texts []string
	for _, raw := range p.headers[name] {
		if name != "subject" {
			raw = displayName().ReplaceAllStringFunc(raw, r.quoted)
		}
		if text := strings.Join(strings.Fields(r.words(raw)), " "); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

// quoted puts quotes around a name whose encoded words hold a comma or the like, which would make it two addresses.
func (r *partReader) quoted(nameAndBracket string) string {
	raw := strings.TrimSpace(strings.TrimSuffix(nameAndBracket, "<"))
	if name := r.words(raw); strings.Contains(raw+name, `"`) || !strings.ContainsAny(name, ",;:<>") {
		return nameAndBracket
	}
	return strings.Replace(nameAndBracket, raw, `"`+raw+`"`, 1)
}

// words decodes a header by RFC 2047. Neighbouring words of one charset are decoded
// together, since programs cut characters in two.
func (r *partReader) words(raw string) string {
	raw = r.decode([]byte(raw), r.rawCharset([]byte(raw)))
	var out strings.Builder
	var data []byte // of the words in hand
	label := ""
	decode := func() {
		out.WriteString(r.decode(data, label))
		data = nil
	}
	end := 0
	for _, m := range encodedWord().FindAllStringSubmatchIndex(raw, -1) {
		if between := raw[end:m[0]]; end == 0 || strings.TrimSpace(between) != "" {
			decode()
			out.WriteString(between)
		}
		// Each word of ISO-2022 is whole, and its decoder refuses two escapes in a row.
		if next := strings.ToLower(raw[m[2]:m[3]]); next != label || bytes.HasSuffix(data, []byte("\x1b(B")) {
			decode()
			label = next
		}
		data, end = append(data, wordBytes(raw[m[4]], raw[m[6]:m[7]])...), m[1]
	}
	decode()
	return out.String() + raw[end:]
}

func wordBytes(scheme byte, text string) []byte {
	if scheme == 'q' || scheme == 'Q' {
		return unescape(strings.ReplaceAll(text, "_", " "), '=')
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("=", "", " ", "", "\t", "").Replace(text))
	if err != nil {
		return []byte(text)
	}
	return data
}

// rawCharset returns the charset of a header's unescaped bytes: that of the body, where they are not UTF-8.
func (r *partReader) rawCharset(raw []byte) string {
	if charset.ReadsAsUTF8(raw, r.declared) {
		return ""
	}
	return r.declared
}

// isCharset reports whether label tells how to read bytes outside ASCII.
func isCharset(label string) bool {
	if label == "" || strings.Contains(strings.ToLower(label), "ascii") {
		return false
	}
	_, err := charset.Lookup(label)
	return err == nil
}

// decode reads data in the charset that the message gives it, or else as a file that names none.
func (r *partReader) decode(data []byte, label string) string {
	var text string
	var err error
	switch lower := strings.ToLower(label); {
	case isCharset(label):
		text, err = charset.Declared(data, label, r.fallback)
	case strings.HasSuffix(lower, "utf-7"):
		data, err = utf7.UTF7DecodeBytes(data)
		text = string(data)
	case strings.HasPrefix(lower, "iso-2022-jp"):
		text, err = charset.Declared(data, "iso-2022-jp", r.fallback)
	case strings.HasPrefix(lower, "iso-2022") && bytes.ContainsAny(data, "\x1b\x0e"):
		err = fmt.Errorf("the email is in %s, which filemill does not read; save it as UTF-8", label)
	default:
		if text, err = charset.Text(data, r.fallback); err != nil && label != "" {
			err = fmt.Errorf("the charset %q does not tell how to read the email: %w", label, err)
		}
	}
	r.note(err)
	return text
}

// firstCharset returns the first charset other than UTF-8 that p or a part in it names.
func firstCharset(p *part) string {
	if label := p.kind.params["charset"]; isCharset(label) && !strings.HasPrefix(strings.ToLower(label), "utf") {
		return label
	}
	for _, child := range p.children {
		if label := firstCharset(child); label != "" {
			return label
		}
	}
	return ""
}
