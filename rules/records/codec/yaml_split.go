package codec

import (
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	// yamlItemLimit is low because a document is parsed whole, into a tree up to a hundred times its size.
	yamlItemLimit = 4 << 20
	// yamlBatch is about how much of a long list is parsed at a time.
	yamlBatch = 64 << 10
)

// yamlPieces is a YAML text whose long lists are cut between items, to be parsed as several documents.
type yamlPieces struct {
	texts   []string
	markers []int // the lines on which the parser sees the "---" between two texts
}

// splitYAML cuts each document that is a list of "- " items after every batch bytes.
// It refuses an item, or any other document, that is over the limit.
func splitYAML(text string, batch int) (p yamlPieces, err error) {
	var at, piece, item, number int // offsets of the line, the piece and the item; the line's number
	itemLine, dash, inBody := 1, "", false
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimLeft(line, " ")
		switch {
		case startsWithSign(line, "---") || startsWithSign(line, "..."):
			rest := strings.TrimSpace(line[3:])
			item, itemLine, dash, inBody = at, number, "", rest != "" && rest[0] != '#'
		case !inBody && strings.TrimSpace(content) != "" && content[0] != '#':
			if inBody = true; startsWithSign(content, "-") {
				dash = line[:len(line)-len(content)+1]
			}
		case dash != "" && startsWithSign(line, dash):
			if item, itemLine = at, number; at-piece >= batch {
				p.texts, p.markers, piece = append(p.texts, text[piece:at]), append(p.markers, number+len(p.markers)), at
			}
		}
		if at += len(line); at-item > yamlItemLimit {
			return p, atLine(itemLine, "what starts here is over the limit of %d MB for one YAML document, or one item of a file that is a list; split it, or save it as JSON", yamlItemLimit>>20)
		}
	}
	p.texts = append(p.texts, text[piece:])
	return p, nil
}

// startsWithSign reports whether a line starts with sign, and that is not the start of a word.
func startsWithSign(line, sign string) bool {
	rest, ok := strings.CutPrefix(line, sign)
	return ok && (rest == "" || rest[0] <= ' ')
}

func (p yamlPieces) reader() io.Reader {
	var parts []io.Reader
	for _, text := range p.texts {
		parts = append(parts, strings.NewReader("---\n"), strings.NewReader(text))
	}
	return io.MultiReader(parts[1:]...)
}

// lineOf returns the file's own number for a line that the parser names.
func (p yamlPieces) lineOf(parsed int) int {
	above, _ := slices.BinarySearch(p.markers, parsed)
	return parsed - above
}

// renumber gives the nodes of a document the file's own lines.
func (p yamlPieces) renumber(n *yaml.Node) {
	n.Line = p.lineOf(n.Line)
	for _, child := range n.Content {
		p.renumber(child)
	}
}
