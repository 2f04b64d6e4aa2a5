package option

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/slip"
)

// Decode sets the declared variables from n, which belongs to what owner names.
// It reports every mistake, each as an *Error.
func (s *Set) Decode(owner string, n *Node) error {
	for _, spec := range s.Specs {
		spec.Given = false
	}
	if n.Shape != Map {
		return s.decodeShort(owner, n)
	}
	var errs []error
	for _, p := range n.Pairs {
		if spec := s.Find(p.Key.Text); spec == nil {
			errs = append(errs, Unknown(p.Key, "key", "in "+owner, s.Names()))
		} else {
			errs = append(errs, spec.set(p.Value))
		}
	}
	return errors.Join(errs...)
}

// Names returns the options' names in the order of their declaration.
func (s *Set) Names() []string {
	names := make([]string, len(s.Specs))
	for i, spec := range s.Specs {
		names[i] = spec.Name
	}
	return names
}

// ShortSpec returns the option of the short form, or nil.
func (s *Set) ShortSpec() *Spec {
	if i := slices.IndexFunc(s.Specs, func(spec *Spec) bool { return spec.IsShort }); i >= 0 {
		return s.Specs[i]
	}
	return nil
}

func (s *Set) decodeShort(owner string, n *Node) error {
	short := s.ShortSpec()
	on, err := boolean(owner, n)
	// Where there is a short form, only true and false are a switch: yes, no, on and off may be its value.
	isSwitch := err == nil && (short == nil || len(n.Text) > len("yes"))
	switch {
	case n.Shape == Null, isSwitch && on:
		return nil
	case isSwitch:
		return n.Pos.Errorf("%s cannot be switched off: remove it, or give the step `when: false`", owner)
	case short != nil:
		return short.set(n)
	case len(s.Specs) == 0:
		return n.Pos.Errorf("%s takes only true", owner)
	default:
		return n.Pos.Errorf("%s takes keys and values: %s", owner, strings.Join(s.Names(), ", "))
	}
}

func (s *Spec) set(n *Node) error {
	s.Given, s.Pos = true, n.Pos
	if err := s.decode(n); err != nil { // A nil *Error would not be a nil error.
		return err
	}
	return nil
}

// Unknown returns the mistake of a word that is none of known, with the nearest that is.
func Unknown(word *Node, noun, where string, known []string) *Error {
	message := strings.TrimSpace("unknown " + noun + " " + strconv.Quote(word.Text) + " " + where)
	if near := slip.Nearest(word.Text, known); near != "" {
		return word.Pos.Errorf("%s: did you mean %q?", message, near)
	}
	if len(known) == 0 {
		return word.Pos.Errorf("%s, which takes none", message)
	}
	return word.Pos.Errorf("%s: use one of %s", message, strings.Join(known, ", "))
}

func (n *Node) asText() Text { return Text{Value: n.Text, Pos: n.Pos, Given: true} }

func text(name string, n *Node) (Text, *Error) {
	switch n.Shape {
	case Scalar:
		return n.asText(), nil
	case Null:
		return Text{}, n.Pos.Errorf("%s has no value: give it one, or remove it", name)
	default:
		return Text{}, n.Pos.Errorf("%s takes one value: if this is meant as text, put it in quotes", name)
	}
}

func choice(choices []string) func(string, *Node) (string, *Error) {
	return func(name string, n *Node) (string, *Error) {
		t, err := text(name, n)
		if word := strings.ToLower(strings.TrimSpace(t.Value)); err != nil || slices.Contains(choices, word) {
			return word, err
		}
		return "", Unknown(n, "value", "for "+name, choices)
	}
}

func boolean(name string, n *Node) (bool, *Error) {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	default:
		return false, n.Pos.Errorf("%s takes true or false", name)
	}
}

func integer(least int) func(string, *Node) (int, *Error) {
	return func(name string, n *Node) (int, *Error) {
		i, err := strconv.Atoi(strings.TrimSpace(n.Text))
		if err != nil || i < least {
			return 0, n.Pos.Errorf("%s takes a whole number of %d or more, in plain digits", name, least)
		}
		return i, nil
	}
}

func decimal(least, most float64) func(string, *Node) (float64, *Error) {
	return func(name string, n *Node) (float64, *Error) {
		f, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
		if err == nil && f >= least && f <= most {
			return f, nil
		}
		return 0, n.Pos.Errorf("%s takes a number from %g to %g, with a point for decimals", name, least, most)
	}
}

func (s *Spec) list(name string, n *Node) ([]Text, *Error) {
	if n.Shape == Scalar {
		n = s.fromWords(n.Pos, n.Text)
	}
	var texts []Text
	for _, item := range n.Many() {
		t, err := text("an item of "+name, item)
		if err != nil {
			return nil, err
		}
		texts = append(texts, t)
	}
	return texts, nil
}

func (s *Spec) entries(name string, n *Node) ([]Entry, *Error) {
	if n.Shape == Scalar {
		n = s.fromWords(n.Pos, n.Text)
	}
	var entries []Entry
	for _, item := range n.Many() {
		if item.Shape == Scalar && s.TakesBare {
			entries = append(entries, Entry{Key: item.asText()})
			continue
		}
		if item.Shape != Map {
			return nil, item.Pos.Errorf("%s takes pairs, written `key: value` in a job and key=value in a flag", name)
		}
		for _, p := range item.Pairs {
			entry, err := s.entry(p)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (s *Spec) entry(p Pair) (Entry, *Error) {
	entry := Entry{Key: p.Key.asText()}
	values := []*Node{p.Value}
	switch {
	case p.Value.Shape == Null && !s.TakesBare:
		return entry, p.Key.Pos.Errorf(`%q in %s has no value: write "" for empty text`, p.Key.Text, s.Name)
	case p.Value.Shape == Null, s.TakesSeveral:
		values = p.Value.Many()
	}
	for _, n := range values {
		t, err := text(strconv.Quote(p.Key.Text), n)
		if err != nil {
			return entry, err
		}
		entry.Values = append(entry.Values, t)
	}
	return entry, nil
}
