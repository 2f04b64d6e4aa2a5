package ledger

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/encode"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// identity tells rows apart.
type identity struct {
	cells fingerprint.Sum
	file  uint64 // 0 if the row names none
	keyed bool   // there is a key, and the row has all of it
	key   key
}

// hasher works out identities for one goroutine.
type hasher struct {
	format    encode.Format
	key       []string                 // folded
	counts    func(folded string) bool // whether a column is part of the identity
	columns   table.Layout
	roles     []role     // of each column
	spellings []spelling // that each column has had
	filled    []bool     // for each part of the key, in the latest row
	files     lastFamily
}

// role is what a column means for an identity.
type role struct {
	seed uint64
	part int // its place in the key, or -1
}

// The seeds that are not hashes of a name.
const (
	ignored = iota
	ofFile
)

func (o *offer) newHasher(counts func(folded string) bool) hasher {
	return hasher{format: o.Format, key: o.key, counts: counts, filled: make([]bool, len(o.key))}
}

func (h *hasher) identify(r *value.Record) (identity, error) {
	var id identity
	row, err := h.columns.Place(r)
	for _, name := range h.columns.Names()[len(h.roles):] {
		name = table.Fold(name)
		h.roles = append(h.roles, role{h.seed(name), slices.Index(h.key, name)})
		h.spellings = append(h.spellings, 0)
	}
	clear(h.filled)
	for i, v := range row {
		role := h.roles[i]
		if role.seed == ofFile {
			id.file += h.files.of(v.String())
		}
		if role.seed <= ofFile && role.part < 0 {
			continue
		}
		text := cellText(v, h.format)
		plain := plainText(text)
		if plain == "" {
			continue
		}
		h.spellings[i] |= spellingOf(plain)
		if role.seed > ofFile {
			id.cells.AddText(plain, role.seed)
		}
		if role.part >= 0 {
			id.key.add(role.part, v, text, plain)
			h.filled[role.part] = true
		}
	}
	id.keyed = len(h.key) > 0 && !slices.Contains(h.filled, false)
	return id, err
}

func (h *hasher) seed(folded string) uint64 {
	switch {
	case !h.counts(folded):
		return ignored
	case folded == FileColumn:
		return ofFile
	default:
		return xxh3.HashString(folded) | 2 // above the other two
	}
}

// lastFamily is FamilyOf for rows that mostly name the same file as the row before.
type lastFamily struct {
	name   string
	family uint64
}

func (l *lastFamily) of(name string) uint64 {
	if name != l.name {
		l.name, l.family = strings.Clone(name), uint64(FamilyOf(name))
	}
	return l.family
}
