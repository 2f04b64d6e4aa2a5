package lang

import (
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// Template is text with placeholders.
type Template struct {
	Parts []Part
}

// Part is literal Text, or a placeholder: an Expr with its Format, if any.
type Part struct {
	Text   string
	Expr   *Expr
	Format string
}

// ParseTemplate checks and compiles a template. Its errors are of type *Error.
func ParseTemplate(src string, c Config) (*Template, error) {
	t := &Template{}
	for at := 0; at < len(src); {
		size := strings.IndexAny(src[at:], "{}")
		if size < 0 {
			size = len(src) - at
		}
		if mistake := foreignPlaceholder(src[at:at+size], c); mistake != nil {
			return nil, shifted(mistake, at)
		}
		t.addText(src[at : at+size])
		var err error
		if at, err = t.addBrace(src, at+size, c); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *Template) addText(text string) {
	switch last := len(t.Parts) - 1; {
	case last >= 0 && t.Parts[last].Expr == nil:
		t.Parts[last].Text += text
	case text != "":
		t.Parts = append(t.Parts, Part{Text: text})
	}
}

// dropDollar repairs ${name}, given that the template's text so far ends in $.
func (t *Template) dropDollar() {
	last := len(t.Parts) - 1
	if t.Parts[last].Text = strings.TrimSuffix(t.Parts[last].Text, "$"); t.Parts[last].Text == "" {
		t.Parts = t.Parts[:last]
	}
}

// addBrace adds what starts with the brace at src[at], and returns the offset after it.
func (t *Template) addBrace(src string, at int, c Config) (int, error) {
	rest := src[at:]
	doubled := isDoubledPlaceholder(rest)
	switch {
	case rest == "":
		return at, nil
	case strings.HasPrefix(rest, "}}"), strings.HasPrefix(rest, "{{") && !doubled:
		t.addText(rest[:1])
		return at + 2, nil
	case rest[0] == '}':
		return 0, errorAt(at, "this } closes no placeholder: for the character itself, write }}")
	}
	braces := 1
	if doubled {
		braces = 2
	}
	from := at + braces
	end := closingBrace(src, from)
	if end < 0 || doubled && !strings.HasPrefix(src[end:], "}}") {
		return 0, errorAt(at, `this { is never closed: add }, or for the character itself, write {"{"}`)
	}
	part, err := placeholder(src[from:end], c)
	if err != nil {
		return 0, shifted(err, from)
	}
	if strings.HasSuffix(src[:at], "$") {
		t.dropDollar()
	}
	t.Parts = append(t.Parts, part)
	return end + braces, nil
}

// isDoubledPlaceholder tells {{name}} from the literal brace in {{"id": {id}}}.
func isDoubledPlaceholder(s string) bool {
	inner, ok := strings.CutPrefix(s, "{{")
	inner = strings.TrimLeft(inner, " ")
	if !ok || inner == "" || strings.ContainsAny(inner[:1], `"'{}`) {
		return false
	}
	end := closingBrace(inner, 0)
	return end >= 0 && (!strings.Contains(inner[:end], "{") || strings.ContainsAny(inner[:end], `"'`))
}

// closingBrace returns the offset of the brace that ends a placeholder, or -1.
func closingBrace(s string, from int) int {
	depth := 0
	for at := from; at < len(s); at++ {
		switch s[at] {
		case '"', '\'', '`':
			// In a format, as in {date:%b '%y}, a quote is only a character.
			if end := stringEnd(s, at); end > 0 && !strings.Contains(s[from:at], ":%") {
				at = end - 1
			}
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

func placeholder(src string, c Config) (Part, error) {
	switch name := strings.TrimSpace(src); {
	case name == "":
		return Part{}, errorAt(0, "this placeholder is empty: name a value in it, as in {name}")
	case name[0] == '.' && leadingWord(name[1:]) != "" && !ascii.IsDigit(name[1]):
		return Part{}, errorAt(0, "a name has no dot before it: write {%s}", strings.ToLower(name[1:]))
	}
	colon := formatColon(src)
	written := strings.TrimLeft(src[:colon], " ")
	e, err := Compile(strings.TrimRight(written, " "), c)
	if err != nil {
		return Part{}, shifted(err, colon-len(written))
	}
	if colon == len(src) {
		return Part{Expr: e}, nil
	}
	format := strings.TrimSpace(src[colon+1:])
	if e.refs == nil && strings.ContainsAny(format, `{"`) {
		return Part{}, errorAt(-1, "for a literal brace, as in JSON, write {{ and }}")
	}
	if problem := checkFormat(format, e.kind); problem != "" {
		return Part{}, errorAt(colon+1, "%s", problem)
	}
	return Part{Expr: e, Format: format}, nil
}

// formatColon returns the offset of the colon before a placeholder's format, or
// its length. An expression can hold colons too, so the parser decides.
func formatColon(src string) int {
	const mostTries = 32
	parses := func(s string) bool { _, _, mistake := parse(s, false); return mistake == nil }
	if !strings.Contains(src, ":") || parses(src) {
		return len(src)
	}
	for at, tries := 0, 0; at < len(src) && tries < mostTries; at++ {
		if src[at] != ':' {
			continue
		}
		if tries++; parses(src[:at]) {
			return at
		}
	}
	return len(src)
}

// foreignPlaceholder finds $HOME and %Y in literal text, where they would
// silently become part of a name.
func foreignPlaceholder(text string, c Config) *Error {
	for at := range len(text) {
		word := leadingWord(text[at+1 : min(len(text), at+maxWidth)])
		if word == "" || text[at] != '$' && text[at] != '%' {
			continue
		}
		literally := value.Quote(text[at : at+1])
		v, _ := (&lowerer{Config: c}).lookUp(strings.TrimRight(word, "_"))
		switch {
		case text[at] == '$' && v != nil:
			return errorAt(at, "write {%s} for $%[1]s, or {%s} for the character", v.Name, literally)
		case len(word) > 3 && !ascii.IsDigit(word[0]) && inCapitals(word) && (text[at] == '$' || strings.HasPrefix(text[at+1+len(word):], "%")):
			return errorAt(at, "write {env.%s} for a variable of the environment, or {%s} for the character", word, literally)
		case text[at] == '%' && strings.TrimRight(word, "_") == "Y":
			return errorAt(at, "a date's format goes in a placeholder, as in {date:%%Y}; for the character, write {%s}", literally)
		case text[at] == '%' && len(word) >= 3 && word[0] == '0' && ascii.IsDigit(word[1]) && word[2] == 'd':
			return errorAt(at, "a number's format goes in a placeholder, as in {seq:%s}; for the character, write {%s}", word[:3], literally)
		}
	}
	return nil
}
