package lang

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/unicode/norm"

	"filemill/rules/slip"
	"filemill/rules/value"
)

// ref is a name that an expression reads.
type ref struct {
	index    int
	name     string // whole, with its dots
	column   bool   // a record's column of this name comes first
	line     bool   // else it is the record's line
	variable *Var   // else this, if there is one
	path     string // what is left of the name after the variable's
	keyed    bool   // it stands before a key in brackets, as a table would
	source   bool   // its text can reach the result
	key      *Var   // of a table: the plain variable that it is looked into with, if any
}

func (r *ref) isExt() bool { return r.name == "ext" || r.name == "file.ext" }

// isPathPart reports whether r is the file's name or folder, which is text even if it is all digits.
func (r *ref) isPathPart() bool {
	return r != nil && !r.column && slices.Contains([]string{"name", "filename", "ext", "dir", "path", "parent"}, strings.TrimPrefix(r.name, "file."))
}

func (r *ref) fact(env Env) (value.Value, error) {
	if r.variable == nil || env == nil {
		return value.Value{}, nil
	}
	v, err := env.Get(r.variable)
	return v.At(r.path), err
}

// load is the call that stands for the name. The VM's environment is the Machine.
func (r *ref) load(env any) operand {
	v, err := env.(*Machine).read(r)
	if err != nil {
		panic(envError{err})
	}
	if v.IsMissing() {
		return nil
	}
	return v
}

// dotted returns the parts of a name such as user.id or exif["Make"], and its first node.
func dotted(node ast.Node) (parts []string, first ast.Node) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []string{n.Value}, n
	case *ast.ChainNode:
		return dotted(n.Node)
	case *ast.MemberNode:
		key, ok := n.Property.(*ast.StringNode)
		if parts, first = dotted(n.Node); ok && parts != nil && key.Value != "" {
			return append(parts, key.Value), first
		}
	}
	return nil, nil
}

func (l *lowerer) lowerName(parts []string, at ast.Node) term {
	name := norm.NFC.String(strings.Join(parts, "."))
	if l.Records && parts[0] == "record" && len(parts) > 1 {
		return l.lowerRef(ref{name: strings.TrimPrefix(name, "record."), column: true}, at)
	}
	r := ref{name: name}
	r.variable, r.path = l.lookUp(name)
	r.column = l.Records && (r.variable == nil || !strings.HasPrefix(name, "file.") && (l.Hides == nil || l.Hides(r.variable)))
	r.line = r.column && name == "line"
	if r.variable == nil {
		switch name {
		case "null", "None":
			return constant(nil)
		case "True", "False":
			return constant(name == "True")
		}
	}
	switch {
	case l.totals != nil && l.totals.owns(name):
		return l.reading(ref{name: name, column: true})
	case r.variable != nil && r.variable.Table != nil:
		return l.refuseBareTable(r, at)
	case r.variable == nil && !r.column:
		return l.refuse(at, "unknown variable %s%s", name, l.suggest(name))
	case r.path != "" && !r.column && r.variable.Kind != value.Missing && r.variable.Kind != value.JSON:
		return l.refuse(at, "%s is %s and has no %s%s", r.variable.Name, kindName(r.variable.Kind), r.path, partAdvice(r))
	}
	return l.lowerRef(r, at)
}

// lookUp finds the variable with the longest name that starts a dotted name.
func (l *lowerer) lookUp(name string) (v *Var, path string) {
	for end := len(name); end > 0 && l.Scope != nil; end = strings.LastIndexByte(name[:end], '.') {
		if v, ok := l.Scope.Lookup(name[:end]); ok {
			return v, strings.TrimPrefix(name[end:], ".")
		}
	}
	return nil, ""
}

// share returns the expression's one ref for r's name.
func (l *lowerer) share(r ref) *ref {
	at := slices.IndexFunc(l.refs, func(have *ref) bool {
		return have.name == r.name && have.line == r.line && (have.variable == nil) == (r.variable == nil)
	})
	if at < 0 {
		at, r.index = len(l.refs), len(l.refs)
		l.refs = append(l.refs, &r)
	}
	shared := l.refs[at]
	shared.source = shared.source || l.testing == 0
	return shared
}

// machineNode stands for the Machine that runs the expression.
func machineNode() ast.Node { return &ast.IdentifierNode{Value: "$env"} }

func (l *lowerer) reading(r ref) term {
	shared := l.share(r)
	t := term{node: call(shared.load, machineNode()), ref: shared}
	if !r.column && r.path == "" {
		t.kind = r.variable.Kind
	}
	return t
}

func (l *lowerer) suggest(name string) string {
	var names []string
	if l.Scope != nil {
		names = l.Scope.Names()
	}
	near := slip.Nearest(name, names)
	switch {
	case strings.EqualFold(near, name):
	case name == "record" || strings.HasPrefix(name, "record.") || name == "line":
		return ": it exists only in expressions about a record, such as where, set and columns"
	case datePart(name) != "":
		return ": for a part of a date, write {date:" + datePart(name) + "}"
	case inCapitals(name) && l.testing == 0:
		return ": for the environment's, write env." + name
	case near == "" || l.testing > 0 && slip.Distance([]rune(name), []rune(near)) > 1 && len(name) <= 4:
		return ": if it is text, write " + value.Quote(name)
	}
	return ": did you mean " + near + "?"
}

func inCapitals(s string) bool { return s == strings.ToUpper(s) && s != strings.ToLower(s) }

func partAdvice(r ref) string {
	if directive := datePart(r.path); isTime(r.variable.Kind) && directive != "" {
		return ": write {" + r.variable.Name + ":" + directive + "} in a template, or " + r.variable.Name + "." + title(r.path) + "()"
	}
	if near := slip.Nearest(r.path, functionNames()); near != "" {
		return ": write " + near + "(" + r.variable.Name + ")"
	}
	return ""
}

func datePart(name string) string {
	switch strings.ToLower(name) {
	case "year", "yyyy":
		return "%Y"
	case "month":
		return "%m"
	case "day":
		return "%d"
	case "hour":
		return "%H"
	case "minute":
		return "%M"
	case "second":
		return "%S"
	default:
		return ""
	}
}
