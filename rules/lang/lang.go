// Package lang compiles and runs a job's conditions and templates.
//
// expr-lang parses an expression, and its VM runs it. In between, the tree is
// lowered: names become lazy reads, and operators become calls that know about
// missing values, numeric text, dates and exact decimals.
package lang

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"filemill/rules/value"
)

// Var is a name that a Scope offers.
type Var struct {
	Name    string
	Slot    int        // for the Scope's own use
	Key     string     // for the Scope's own use
	Kind    value.Kind // what it always holds; Missing where that is unknown
	Traits  uint16     // for the Scope's own use
	Choices []string   // all the values that it can have, if they are few
	Table   Table      // set if the name is a table; read anew at each lookup
}

// Scope says which names exist. Dotted names come whole: exif.Make, file.name.
type Scope interface {
	Lookup(name string) (*Var, bool)
	Names() []string
}

// Env gives the values of a Scope's names for one file.
type Env interface {
	Get(*Var) (value.Value, error)
}

// Config is what an expression is compiled for.
type Config struct {
	Scope     Scope          // nil has no names
	Records   bool           // columns hide facts, unknown names are columns, and record["x"] and line work
	Zone      *time.Location // for dates that name none; nil is UTC
	DateOrder value.Order    // for dates that have two readings
	Now       time.Time      // what now() gives

	// For messages: the names of the Scope's tables, and whether an earlier step has made records.
	Tables       []string
	AfterRecords bool

	// Hides, if set, says which variables a record's column of the same name hides. Nil is all.
	Hides func(*Var) bool
}

// Error is a mistake in an expression or template.
type Error struct {
	Offset  int    // in bytes, from the start of the source
	Message string // the cause and the fix
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{offset, fmt.Sprintf(format, args...)}
}

// Expr is a compiled expression. It is safe for goroutines.
type Expr struct {
	source  string
	program *vm.Program
	refs    []*ref
	bare    *ref // set when the expression is only a name
	kind    value.Kind
	dates   value.Calendar
	// fallback is the text in quotes after a last ??, or nil.
	fallback *string
}

// Compile checks and compiles an expression. Its errors are of type *Error.
func Compile(src string, c Config) (*Expr, error) { return compile(src, c, (*lowerer).lower) }

// Condition compiles an expression that must give true or false.
func Condition(src string, c Config) (*Expr, error) { return compile(src, c, (*lowerer).lowerTest) }

func compile(src string, c Config, lower lowering) (*Expr, error) {
	tree, text, mistake := parse(src, c.Records)
	if mistake != nil {
		return nil, mistake
	}
	return (&lowerer{Config: c, text: text}).compile(src, tree.Node, lower)
}

// compile makes an expression of one node. It uses the lowerer up.
func (l *lowerer) compile(src string, node ast.Node, lower lowering) (*Expr, error) {
	l.Zone = cmp.Or(l.Zone, time.UTC)
	fallback := fallbackOf(node)
	root := lower(l, node)
	if l.mistake != nil {
		return nil, l.mistake
	}
	program, err := compiler.Compile(&parser.Tree{Node: root.node, Source: file.NewSource(string(l.text.text))}, conf.CreateNew())
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, errorAt(0, "%s", cause)
	}
	return &Expr{source: src, program: program, refs: l.refs, bare: root.ref, kind: root.kind, dates: l.dates(), fallback: fallback}, nil
}

func fallbackOf(node ast.Node) *string {
	choice, ok := node.(*ast.BinaryNode)
	if !ok || choice.Operator != "??" {
		return nil
	}
	if text, ok := choice.Right.(*ast.StringNode); ok {
		return &text.Value
	}
	return fallbackOf(choice.Right)
}

// String returns the expression as it was written.
func (e *Expr) String() string { return e.source }

// Kind returns what the expression always gives, or Missing where that is unknown.
func (e *Expr) Kind() value.Kind { return e.kind }

// Bare returns the name, if the expression is nothing but one.
func (e *Expr) Bare() (name string, ok bool) {
	if e.bare == nil {
		return "", false
	}
	return e.bare.name, true
}

// Vars returns every variable that the expression may read.
func (e *Expr) Vars() []*Var { return e.vars(func(*ref) bool { return true }) }

// Sources returns the variables whose text can reach the result. Those that are
// only compared, tested or used as a table's key cannot.
func (e *Expr) Sources() []*Var { return e.vars(func(r *ref) bool { return r.source }) }

func (e *Expr) vars(keep func(*ref) bool) []*Var {
	var vars []*Var
	for _, r := range e.refs {
		if r.variable != nil && keep(r) && !slices.ContainsFunc(vars, func(v *Var) bool { return v.Name == r.variable.Name }) {
			vars = append(vars, r.variable)
		}
	}
	return vars
}

// Aliases returns the names, as they are written, for which the Scope gave a variable of another name.
func (e *Expr) Aliases() (names []string) {
	for _, r := range e.refs {
		if r.variable != nil && r.path == "" && r.variable.Name != r.name {
			names = append(names, r.name)
		}
	}
	return names
}

// Columns returns the names that the expression tries as columns. A dotted
// one may be a path into a column: see value.Schema.Locate.
func (e *Expr) Columns() []string { return e.columns(func(*ref) bool { return true }) }

// Unknown returns those of Columns that can be nothing but a column.
func (e *Expr) Unknown() []string {
	return e.columns(func(r *ref) bool { return r.variable == nil && !r.line })
}

func (e *Expr) columns(keep func(*ref) bool) []string {
	var names []string
	for _, r := range e.refs {
		if r.column && keep(r) && !slices.Contains(names, r.name) {
			names = append(names, r.name)
		}
	}
	return names
}

// shifted moves a mistake in a part of a source to its place in the whole.
func shifted(err error, by int) error {
	if mistake, ok := errors.AsType[*Error](err); ok {
		return &Error{mistake.Offset + by, mistake.Message}
	}
	return err
}

func (c Config) dates() value.Calendar { return value.Calendar{Zone: c.Zone, Order: c.DateOrder} }
