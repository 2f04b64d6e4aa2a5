package lang

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"filemill/rules/ascii"
)

// maxExactLiteral is the length of the longest number that expr's parser is sure to keep whole.
const maxExactLiteral = 15

// repaired is a source, rewritten where people write what expr's parser would refuse or misread.
type repaired struct {
	source  string
	text    []byte
	origins []int // for each character of text, its byte offset in source
}

func parse(src string, records bool) (*parser.Tree, *repaired, *Error) {
	if strings.TrimSpace(src) == "" {
		return nil, nil, errorAt(0, "the expression is empty")
	}
	r := &repaired{source: src}
	if mistake := r.repair(); mistake != nil {
		return nil, nil, mistake
	}
	tree, err := parser.Parse(string(r.text))
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, nil, explainSyntax(src, r.origin(syntax.From), syntax.Message, records)
	}
	if err == nil {
		ast.Walk(&tree.Node, emptyCalls{})
	}
	return tree, r, nil
}

func (r *repaired) origin(character int) int {
	if character < 0 || character >= len(r.origins) {
		return len(r.source)
	}
	return r.origins[character]
}

// add appends text that stands for what is at offset.
func (r *repaired) add(text string, offset int) {
	r.text = append(r.text, text...)
	for range text {
		r.origins = append(r.origins, offset)
	}
}

// keep appends size bytes of the source, and returns the offset after them.
func (r *repaired) keep(offset, size int) int {
	for i, c := range r.source[offset : offset+size] {
		r.add(string(c), offset+i)
	}
	return offset + size
}

func (r *repaired) repair() *Error {
	for at := 0; at < len(r.source); {
		rest := r.source[at:]
		c, size := utf8.DecodeRuneInString(rest)
		switch {
		case c == '"' || c == '\'' || c == '`':
			end := stringEnd(r.source, at)
			if end < 0 {
				return errorAt(at, `this text has no closing %c; a backslash at its end is written \\`, c)
			}
			at = r.repairString(at, end)
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			if after := strings.TrimLeft(comment, "/ "); after != "" && ascii.IsDigit(after[0]) {
				return errorAt(at, "// starts a comment: for whole division write floor(a / b)")
			}
			at = r.keep(at, len(comment))
		case strings.HasPrefix(rest, "||"):
			at = r.keep(at, 2)
		case c == '|':
			at = r.repairPipe(at)
		case ascii.IsDigit(rest[0]):
			at = r.repairNumber(at)
		case emptyCallSize(rest) > 0 && !strings.HasSuffix(r.source[:at], "."):
			at = r.keep(at, emptyCallSize(rest))
			r.add(noArgument, at)
		default:
			at = r.keep(at, max(size, len(leadingWord(rest))))
		}
	}
	return nil
}

// stringEnd returns the offset after the string that starts at s[at], or -1.
func stringEnd(s string, at int) int {
	for i := at + 1; i < len(s); i++ {
		switch {
		case s[i] == s[at]:
			return i + 1
		case s[i] == '\\' && s[at] != '`':
			i++
		}
	}
	return -1
}

// repairString doubles the backslashes that belong to a regex, so that "\d"
// compiles and "\b" is not a backspace.
func (r *repaired) repairString(at, end int) int {
	quote := r.source[at]
	for at < end {
		_, size := utf8.DecodeRuneInString(r.source[at:])
		if r.source[at] == '\\' && quote != '`' {
			switch next := r.source[at+1]; {
			case next == quote || strings.IndexByte(`\ntr`, next) >= 0 || isUnicodeEscape(r.source[at+1:end]):
				size = 2
			case next == '"' || next == '\'':
				at++
			default:
				r.add(`\`, at)
			}
		}
		at = r.keep(at, size)
	}
	return end
}

func isUnicodeEscape(s string) bool {
	return len(s) > 5 && s[0] == 'u' && strings.Trim(s[1:5], "0123456789abcdefABCDEF") == ""
}

// repairPipe turns name|lower into name|lower().
func (r *repaired) repairPipe(at int) int {
	rest := strings.TrimLeft(r.source[at+1:], " ")
	name := leadingWord(rest)
	at = r.keep(at, len(r.source)-at-len(rest)+len(name))
	if name != "" && !strings.HasPrefix(strings.TrimLeft(r.source[at:], " "), "(") {
		r.add("()", at)
	}
	return at
}

// repairNumber hands a long number over as text, to keep every digit.
func (r *repaired) repairNumber(at int) int {
	rest := r.source[at:]
	literal := rest[:len(rest)-len(strings.TrimLeft(rest, numberCharacters))]
	if len(literal) <= maxExactLiteral || strings.Count(literal, ".") > 1 || leadingWord(rest[len(literal):]) != "" {
		return r.keep(at, len(literal))
	}
	r.add(`number("`+literal+`")`, at)
	return at + len(literal)
}

// noArgument fills count() and sum(), which expr's parser refuses, until they are parsed.
const noArgument = "$none"

// emptyCallSize returns the length of such a call at the start of s, without its last bracket, or 0.
func emptyCallSize(s string) int {
	name := leadingWord(s)
	inside, opens := strings.CutPrefix(strings.TrimLeft(s[len(name):], " "), "(")
	if name != "count" && name != "sum" || !opens || !strings.HasPrefix(strings.TrimSpace(inside), ")") {
		return 0
	}
	return len(s) - len(inside)
}

// emptyCalls takes noArgument out of a tree.
type emptyCalls struct{}

func (emptyCalls) Visit(node *ast.Node) {
	if n, ok := (*node).(*ast.BuiltinNode); ok && len(n.Arguments) == 1 && (n.Name == "count" || n.Name == "sum") {
		if name, ok := n.Arguments[0].(*ast.IdentifierNode); ok && name.Value == noArgument {
			n.Arguments = nil
		}
	}
}

func leadingWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isWordRune))] }

func trailingWord(s string) string { return s[len(strings.TrimRightFunc(s, isWordRune)):] }

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
