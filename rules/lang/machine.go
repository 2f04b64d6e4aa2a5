package lang

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"filemill/rules/value"
)

const (
	// maxBindings bounds the cache, since a JSON file can have any number of schemas.
	maxBindings = 1024
	// recentBindings is how many are found without hashing: a job's worth of expressions.
	recentBindings = 16
)

// Machine runs expressions. The zero value is ready; each goroutine needs its own.
//
// A result may share memory with the record, which is nil outside expressions about records.
type Machine struct {
	vm       vm.VM
	recent   [recentBindings]*binding
	bindings map[bindingKey]*binding

	// The run in hand.
	binding *binding
	env     Env
	record  *value.Record
	lacking *ref        // the last name that had no value
	key     value.Value // what it lacked, if it is a table
	further bool        // it has read a column other than the expression's first
}

type bindingKey struct {
	expr   *Expr
	schema *value.Schema
}

// binding is where an expression's names lie in records of one schema.
type binding struct {
	bindingKey
	slots []slot // one for each of the expression's refs
}

// slot is where one name is read from.
type slot struct {
	value.Place
	held    value.Value // the last value read, unless that was a whole column
	further bool        // it is a column other than the expression's first
}

// envError carries an Env's error through the VM.
type envError struct{ error }

// Eval returns the expression's value.
func (m *Machine) Eval(e *Expr, env Env, rec *value.Record) (value.Value, error) {
	result, err := m.run(e, env, rec)
	if err != nil {
		return value.Value{}, err
	}
	return valueOf(result), nil
}

// Test returns whether the expression holds. A missing value does not.
func (m *Machine) Test(e *Expr, env Env, rec *value.Record) (bool, error) {
	result, err := m.run(e, env, rec)
	if holds, ok := result.(bool); ok || err != nil {
		return holds, err
	}
	holds, err := truthOf(valueOf(result))
	if err != nil {
		return false, e.failure(err)
	}
	return holds, nil
}

// NeededFirstColumnOnly reports whether the last run came to its result without any
// but the first of the expression's Columns, as `a == 1 and b == 2` does where a is 0.
func (m *Machine) NeededFirstColumnOnly() bool { return !m.further }

// Reading is the value that one name in an expression has.
type Reading struct {
	Name  string
	Value value.Value
	Err   error
}

// Readings returns the value of each name in the expression, in order, whether
// or not a run would get as far as reading it.
func (m *Machine) Readings(e *Expr, env Env) []Reading {
	var readings []Reading
	for _, r := range e.refs {
		if r.variable != nil && !r.isTable() {
			v, err := r.fact(env)
			readings = append(readings, Reading{r.name, v, err})
		}
	}
	return readings
}

func (m *Machine) run(e *Expr, env Env, rec *value.Record) (result operand, err error) {
	if m.binding != nil { // the Env is working out a value with this same Machine
		return new(Machine).run(e, env, rec)
	}
	m.binding, m.env, m.record, m.lacking, m.further = m.bind(e, rec), env, rec, nil, false
	if e.bare != nil {
		result, err = m.read(e.bare)
	} else if result, err = m.vm.Run(e.program, m); err != nil {
		err = e.runError(err)
	}
	m.binding = nil
	return result, err
}

func (e *Expr) runError(err error) error {
	if passed, ok := errors.AsType[envError](err); ok {
		return passed.error
	}
	if f, ok := errors.AsType[fault](err); ok {
		return e.failure(f.error)
	}
	if located, ok := errors.AsType[*file.Error](err); ok {
		return e.failure(errors.New(located.Message))
	}
	return e.failure(err)
}

func (e *Expr) failure(cause error) error {
	return fmt.Errorf("%s: %w", strings.Join(strings.Fields(e.source), " "), cause)
}

func (m *Machine) bind(e *Expr, rec *value.Record) *binding {
	key := bindingKey{expr: e}
	if rec != nil {
		key.schema = rec.Schema
	}
	at := 0
	for at < recentBindings-1 && m.recent[at] != nil && m.recent[at].expr != e {
		at++
	}
	if b := m.recent[at]; b == nil || b.bindingKey != key {
		m.recent[at] = m.cached(key)
	}
	return m.recent[at]
}

func (m *Machine) cached(key bindingKey) *binding {
	if b, ok := m.bindings[key]; ok {
		return b
	}
	if m.bindings == nil || len(m.bindings) >= maxBindings {
		m.bindings = map[bindingKey]*binding{}
	}
	b := &binding{key, make([]slot, len(key.expr.refs))}
	columns := key.expr.Columns()
	for i, r := range key.expr.refs {
		b.slots[i] = slot{Place: value.Nowhere(), further: r.column && r.name != columns[0]}
		if r.column && key.schema != nil {
			b.slots[i].Place = key.schema.Locate(r.name)
		}
	}
	m.bindings[key] = b
	return b
}

// read returns the value of a name: its column's if the record has one, else its variable's.
func (m *Machine) read(r *ref) (*value.Value, error) {
	p := &m.binding.slots[r.index]
	v := &p.held
	m.further = m.further || p.further
	var err error
	switch {
	case p.Found() && p.Path == "":
		v = &m.record.Values[p.Column]
	case p.Found() && m.record.Values[p.Column].Kind() == value.JSON:
		*v = m.record.Values[p.Column].At(p.Path)
	case r.line && m.record != nil:
		*v = value.OfInt(int64(m.record.Line))
	default:
		*v, err = r.fact(m.env)
	}
	if v.IsMissing() {
		m.lacking = r
	}
	return v, err
}
