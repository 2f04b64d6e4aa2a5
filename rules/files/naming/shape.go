package naming

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/timefmt-go"

	"filemill/rules/ascii"
)

// Role says how a Piece is recognised in a name that exists.
type Role uint8

// The roles.
const (
	Literal Role = iota // the job's own text
	Value               // a placeholder that must equal its value
	Own                 // made from the file's name: any text
	Seq                 // the counter: any number in its format
	Date                // the file's or the clock's date: any date in its format
)

// Piece is one stretch of a stem that a pattern makes.
type Piece struct {
	Role   Role
	Text   string // its value for this file; for Seq, that of 0
	Format string // of a Date, in strftime
}

// longValue is the length from which a Value may have been cut to fit.
const longValue = 32

// Match reports whether the pieces could have made stem. If so, found holds
// what stands for each piece, and number is the conflict number after them, or 0.
// cut says that the name is as long as names get.
func Match(pieces []Piece, stem string, cut bool, found []string) (number int, ok bool) {
	if len(pieces) == 0 {
		number = conflictNumber(stem)
		return number, stem == "" || number > 0
	}
	p := &pieces[0]
	if p.Role == Own && len(pieces) == 1 {
		found[0] = stem
		return 0, stem != ""
	}
	shortest, longest := p.span(stem, cut)
	for n := min(longest, len(stem)); n >= shortest; n-- {
		if !p.fits(stem, n) {
			continue
		}
		if number, ok = Match(pieces[1:], stem[n:], cut, found[1:]); ok {
			found[0] = stem[:n]
			return number, true
		}
	}
	return 0, false
}

// span bounds the length that p can have at the start of rest.
func (p *Piece) span(rest string, cut bool) (shortest, longest int) {
	// A longer run of digits is a date or an ID, not a count.
	const longestCount = 7
	switch {
	case p.Role == Own:
		return 1, len(rest)
	case p.Role == Seq:
		n := ascii.DigitsEnd(rest, 0)
		return max(n, len(p.Text)), min(n, max(longestCount, len(p.Text)))
	case p.Role == Date && varies(p.Format):
		return 1, len(p.Text) + 2*len("September")
	case p.Role == Value && cut && len(p.Text) >= longValue:
		return longValue, len(p.Text)
	default:
		return len(p.Text), len(p.Text)
	}
}

func varies(format string) bool {
	return strings.Contains(format, "%-") || strings.Contains(format, "%B") || strings.Contains(format, "%A")
}

func (p *Piece) fits(rest string, n int) bool {
	switch p.Role {
	case Own:
		return n == len(rest) || utf8.RuneStart(rest[n])
	case Seq:
		return n == len(p.Text) || rest[0] != '0'
	case Date:
		return rest[:n] == p.Text || p.Text != "" && ascii.IsDigit(rest[0]) == ascii.IsDigit(p.Text[0]) && isDate(rest[:n], p.Format)
	default:
		return rest[:n] == p.Text[:n]
	}
}

func isDate(text, format string) bool {
	format = Safe(strings.NewReplacer("%T", "%H:%M:%S", "%R", "%H:%M").Replace(format))
	t, err := timefmt.Parse(text, format)
	if err != nil {
		return false
	}
	if !strings.Contains(format, "%Y") && !strings.Contains(format, "%F") {
		return true
	}
	return t.Year() >= 1900 && t.Year() < 2100 && timefmt.Format(t, format) == text
}

// Group is the files of one folder that share a counter: those whose pieces
// are the same, but for Seq and Own.
type Group struct {
	Pieces  []Piece
	Highest int // -1 if no name in the folder has a number of the group's
}

// GroupKey returns what the pieces of a group's files have in common.
func GroupKey(pieces []Piece) string {
	var key strings.Builder
	for _, p := range pieces {
		if p.Role == Value || p.Role == Date {
			key.WriteString(p.Text)
			key.WriteByte('/')
		}
	}
	return key.String()
}

// FindHighest sets each group's Highest from the names in their folder.
//
// A name can only belong to a group whose longest value it holds, so each name
// is tried on those groups alone: a folder may have thousands of them.
func FindHighest(groups []*Group, filenames []string) {
	byAnchor, lengths := map[string][]*Group{}, map[int]bool{}
	var found []string
	for _, g := range groups {
		anchor := g.pin()
		byAnchor[anchor] = append(byAnchor[anchor], g)
		lengths[len(anchor)] = true
		found = make([]string, len(g.Pieces))
	}
	for _, filename := range filenames {
		for n := range lengths {
			for i := 0; i+n <= len(filename) && (n > 0 || i == 0); i++ {
				for _, g := range byAnchor[filename[i:i+n]] {
					g.count(filename, found)
				}
			}
		}
	}
}

// pin fixes the group's dates to their values. It returns the start of the longest value, which each name of the group has in it.
func (g *Group) pin() (anchor string) {
	g.Highest = -1
	for i := range g.Pieces {
		p := &g.Pieces[i]
		if p.Role == Date {
			p.Role = Value
		}
		if p.Role == Value && len(p.Text) > len(anchor) {
			anchor = p.Text
		}
	}
	return anchor[:min(len(anchor), longValue)]
}

func (g *Group) count(filename string, found []string) {
	stem, _ := Split(filename)
	if _, ok := Match(g.Pieces, stem, IsCut(filename), found); !ok {
		// A folder's name, or one with no extension, may hold a dot.
		if _, ok = Match(g.Pieces, filename, IsCut(filename), found); !ok {
			return
		}
	}
	for i, p := range g.Pieces {
		if p.Role == Seq {
			n, _ := strconv.Atoi(found[i])
			g.Highest = max(g.Highest, n)
		}
	}
}

// IsCut reports whether filename is so long that it may have been cut to fit.
func IsCut(filename string) bool { return len(filename) > MaxBytes-utf8.UTFMax }

// Join returns the name that the pieces spell. If it proves too long, the
// longest text that came from the file gives way.
func Join(pieces []Piece, ext string) Name {
	longest := len(pieces) - 1
	for i, p := range pieces {
		if q := pieces[longest]; p.Role != Seq && (q.Role == Seq || len(p.Text) > len(q.Text)) {
			longest = i
		}
	}
	return Name{Head: spell(pieces[:longest+1]), Tail: spell(pieces[longest+1:]), Ext: ext}
}

func spell(pieces []Piece) string {
	if len(pieces) == 1 {
		return pieces[0].Text
	}
	size := 0
	for _, p := range pieces {
		size += len(p.Text)
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range pieces {
		b.WriteString(p.Text)
	}
	return b.String()
}
