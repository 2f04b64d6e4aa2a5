package lang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/unicode/norm"

	"filemill/rules/slip"
	"filemill/rules/value"
)

// Table is rows by their key. It must be safe for goroutines.
type Table interface {
	// Row returns nil if there is no such key. The key is never blank, and is the row's first column.
	Row(key value.Value) *value.Record
	// Columns returns nil if the columns are not known, or vary.
	Columns() *value.Schema
}

// Lookup is table[key], where the key is nothing but a variable.
type Lookup struct {
	Table Table
	Key   *Var
}

// Lookups returns those of the expression, one for each table.
func (e *Expr) Lookups() (all []Lookup) {
	for _, r := range e.refs {
		if r.key != nil {
			all = append(all, Lookup{r.variable.Table, r.key})
		}
	}
	return all
}

func (r *ref) isTable() bool { return r.variable != nil && r.variable.Table != nil }

// tableNamed returns the table that node names, or nil.
func (l *lowerer) tableNamed(node ast.Node) *ref {
	name, ok := node.(*ast.IdentifierNode)
	if !ok || l.Scope == nil || slices.Contains(l.locals, name.Value) {
		return nil
	}
	v, ok := l.Scope.Lookup(norm.NFC.String(name.Value))
	if !ok || v.Table == nil {
		return nil
	}
	return l.share(ref{name: v.Name, variable: v})
}

func (l *lowerer) refuseBareTable(r ref, at ast.Node) term {
	column, otherwise := "column", ""
	if r.path != "" {
		column = r.path
	}
	if l.Records {
		otherwise = "; a record's own column is record[" + value.Quote(r.name) + "]"
	}
	return l.refuse(at, "%s is a table: write %[1]s[key].%s for a cell, or key in %[1]s to ask for a row%[3]s", r.variable.Name, column, otherwise)
}

// members takes a[b].c apart into a and the keys b and "c".
func members(node ast.Node) (base ast.Node, keys []ast.Node) {
	switch n := node.(type) {
	case *ast.ChainNode:
		return members(n.Node)
	case *ast.MemberNode:
		base, keys = members(n.Node)
		return base, append(keys, n.Property)
	default:
		return node, nil
	}
}

// followsDot tells the key of a.b from that of a["b"], which the parser gives alike.
func (l *lowerer) followsDot(key ast.Node) bool {
	_, isString := key.(*ast.StringNode)
	return isString && leadingWord(l.text.source[l.text.origin(key.Location().From):]) != ""
}

// lowerLookup lowers table[key] and the names that follow it. It reports false for any other node.
func (l *lowerer) lowerLookup(node ast.Node) (term, bool) {
	base, keys := members(node)
	if len(keys) == 0 || l.followsDot(keys[0]) {
		return term{}, false
	}
	table := l.tableNamed(base)
	if table == nil {
		return term{}, false
	}
	l.testing++
	key := l.lower(keys[0])
	l.testing--
	if key.ref != nil && key.ref.path == "" {
		table.key = key.ref.variable
	}
	row := call(table.row, machineNode(), key.node)
	var path []string
	for _, key := range keys[1:] {
		if name, ok := key.(*ast.StringNode); ok {
			path = append(path, norm.NFC.String(name.Value))
		}
	}
	switch {
	case len(keys) == 1:
		return term{node: call(wholeRow, row)}, true
	case len(path) == len(keys)-1:
		name := strings.Join(path, ".")
		return term{node: call(func(row operand) operand { return table.namedCell(row, name) }, row)}, true
	case len(keys) == 2:
		return term{node: call(table.computedCell, row, l.lower(keys[1]).node)}, true
	default:
		return term{}, false // a member of a cell, like that of any value
	}
}

// lowerHasKey lowers key in table.
func (l *lowerer) lowerHasKey(table *ref, key ast.Node, negated bool) term {
	has := func(key operand) bool { return key != nil && (table.find(valueOf(key)) != nil) != negated }
	return boolean(call(has, l.lower(key).node))
}

func (r *ref) find(key value.Value) *value.Record {
	if key.IsBlank() {
		return nil
	}
	return r.variable.Table.Row(key)
}

// row gives a *value.Record, or nil. Only wholeRow and the cells take that operand.
func (r *ref) row(env any, key operand) operand {
	if key == nil {
		return nil
	}
	m, v := env.(*Machine), valueOf(key)
	if row := r.find(v); row != nil {
		m.lacking = nil
		return row
	}
	m.lacking, m.key = r, v
	return nil
}

// holdsOneValue reports whether a row is a key and its value, as a JSON object of plain values gives.
func holdsOneValue(row *value.Record) bool {
	return len(row.Values) == 2 && row.Schema.Find("value") == 1
}

func wholeRow(x operand) operand {
	row, ok := x.(*value.Record)
	switch {
	case !ok:
		return nil
	case holdsOneValue(row):
		return boxed(row.Values[1])
	}
	var items []operand
	for i, name := range row.Schema.Names {
		items = append(items, name, &row.Values[i])
	}
	return object(items)
}

// cell refuses an unknown column with or without a row, so that a slip never passes for a missing key.
func (r *ref) cell(x operand, name string) (operand, error) {
	if row, ok := x.(*value.Record); ok {
		if at := row.Schema.Locate(name); at.Found() {
			return boxed(at.In(row.Values)), nil
		}
	}
	if columns := r.variable.Table.Columns(); columns != nil && !columns.Has(name) {
		return nil, fmt.Errorf("the table %s has no column %s: %s", r.name, value.Quote(name), columnAdvice(name, columns.Names))
	}
	return nil, nil
}

// namedCell gives the cell of a column that the expression spells out.
func (r *ref) namedCell(x operand, name string) operand {
	cell, err := r.cell(x, name)
	if err != nil {
		panic(fault{lateMistake{err}})
	}
	return cell
}

// computedCell gives table[key][name], where a number is an index into the row's one value.
func (r *ref) computedCell(x, name operand) operand {
	row, found := x.(*value.Record)
	switch v := valueOf(name); {
	case v.IsBlank() || !found && v.Kind() == value.Number:
		return nil
	case v.Kind() == value.Number && holdsOneValue(row):
		return member(wholeRow(x), name)
	default:
		cell, err := r.cell(x, textOf(name))
		if err != nil {
			panic(fault{err})
		}
		return cell
	}
}

func columnAdvice(name string, columns []string) string {
	if near := slip.Nearest(name, columns); near != "" {
		return "did you mean " + value.Quote(near) + "?"
	}
	return "it has " + strings.Join(columns, ", ")
}
