package option

import "strconv"

// Text is a scalar with its place. The zero Text was not given.
type Text struct {
	Value string
	Pos   Pos
	Given bool
}

// Entry is one item of an option that maps names to values. A bare name has no Values.
type Entry struct {
	Key    Text
	Values []Text
}

// Type is the form that an option's value takes.
type Type uint8

// The types of option.
const (
	String Type = iota
	Boolean
	Integer
	Decimal
	Strings // a list, or one value
	Entries // an ordered map, or a list of one-pair maps
	Tree    // left to its user
	Steps   // a list of steps
)

// Spec is one declared option. The YAML check, the JSON Schema, the flags, the
// config and the reference are all made from it.
type Spec struct {
	Name, Help string
	Type       Type
	Choices    []string
	Default    string // as the docs show it; "" if there is none

	IsShort      bool   // takes the step's value when that is not a map
	IsWhole      bool   // a comma does not separate its values
	TakesBare    bool   // of Entries: a name needs no value
	TakesSeveral bool   // of Entries: a name may have a list of values
	MayBeBeside  bool   // it may also stand beside the action, as `when` does
	OnlyWith     string // another option, without which it means nothing
	InConfig     bool   // config.yaml may set its default

	Given bool // by the node that was decoded last
	Pos   Pos  // of that value

	decode func(*Node) *Error
}

// Short makes s the option of the step's short form.
func (s *Spec) Short() *Spec { s.IsShort = true; return s }

// Whole keeps the commas in s's values, as regexes and replacements need.
func (s *Spec) Whole() *Spec { s.IsWhole = true; return s }

// Bare lets s's entries be names with no value.
func (s *Spec) Bare() *Spec { s.TakesBare = true; return s }

// Several lets each of s's entries hold a list.
func (s *Spec) Several() *Spec { s.TakesSeveral = true; return s }

// Beside lets s stand beside its action as well as inside it.
func (s *Spec) Beside() *Spec { s.MayBeBeside = true; return s }

// With says that s means something only beside another option.
func (s *Spec) With(other string) *Spec { s.OnlyWith = other; return s }

// Config lets config.yaml set s's default.
func (s *Spec) Config() *Spec { s.InConfig = true; return s }

// Spelled lets a choice be written in other ways: usual returns the choice that a word stands for.
func (s *Spec) Spelled(usual func(word string) (string, bool)) *Spec {
	decode := s.decode
	s.decode = func(n *Node) *Error {
		respelled := *n
		if choice, ok := usual(n.Text); ok {
			respelled.Text = choice
		}
		return decode(&respelled)
	}
	return s
}

// Set is the options of one action. Declaring an option binds it to a
// variable, and what the variable holds by then is the default.
type Set struct {
	Specs []*Spec
}

func (s *Set) add(spec *Spec) *Spec {
	s.Specs = append(s.Specs, spec)
	return spec
}

// Find returns the named option, or nil.
func (s *Set) Find(name string) *Spec {
	for _, spec := range s.Specs {
		if spec.Name == name {
			return spec
		}
	}
	return nil
}

// Text declares an option that holds text, such as a template or a condition.
func (s *Set) Text(to *Text, name, help string) *Spec {
	return s.add(&Spec{Name: name, Help: help, Default: to.Value, decode: into(to, name, text)})
}

// Choice declares an option that holds one of choices.
func (s *Set) Choice(to *string, name, help string, choices ...string) *Spec {
	return s.add(&Spec{Name: name, Help: help, Default: *to, Choices: choices, decode: into(to, name, choice(choices))})
}

// Bool declares an option that is true or false.
func (s *Set) Bool(to *bool, name, help string) *Spec {
	return s.add(&Spec{Name: name, Help: help, Type: Boolean, Default: strconv.FormatBool(*to), decode: into(to, name, boolean)})
}

// Int declares a whole number of least or more. A default below least means none.
func (s *Set) Int(to *int, name, help string, least int) *Spec {
	spec := s.add(&Spec{Name: name, Help: help, Type: Integer, decode: into(to, name, integer(least))})
	if *to >= least {
		spec.Default = strconv.Itoa(*to)
	}
	return spec
}

// Float declares a number from least to most.
func (s *Set) Float(to *float64, name, help string, least, most float64) *Spec {
	return s.add(&Spec{Name: name, Help: help, Type: Decimal, Default: strconv.FormatFloat(*to, 'g', -1, 64),
		decode: into(to, name, decimal(least, most))})
}

// List declares an option that holds texts.
func (s *Set) List(to *[]Text, name, help string) *Spec {
	spec := s.add(&Spec{Name: name, Help: help, Type: Strings})
	spec.decode = into(to, name, spec.list)
	return spec
}

// Entries declares an option that maps names to values, in order.
func (s *Set) Entries(to *[]Entry, name, help string) *Spec {
	spec := s.add(&Spec{Name: name, Help: help, Type: Entries})
	spec.decode = into(to, name, spec.entries)
	return spec
}

// Tree declares an option whose node its user reads.
func (s *Set) Tree(to **Node, name, help string) *Spec {
	return s.add(&Spec{Name: name, Help: help, Type: Tree, decode: func(n *Node) *Error { *to = n; return nil }})
}

// Steps declares an option that holds steps, which its user has compiled.
func (s *Set) Steps(to **Node, name, help string) *Spec {
	spec := s.Tree(to, name, help)
	spec.Type = Steps
	return spec
}

func into[T any](to *T, name string, read func(string, *Node) (T, *Error)) func(*Node) *Error {
	return func(n *Node) *Error {
		v, err := read(name, n)
		if err == nil {
			*to = v
		}
		return err
	}
}
