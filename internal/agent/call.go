package agent

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"filemill/rules/option"
)

// callName names the source of all that a call holds.
const callName = "call"

const callShape = `a call is one JSON object, such as {"action": "format", "target": "orders.csv", "options": {"as": "json"}}`

// call is the three parameters, with the slips that models make repaired.
type call struct {
	action  string
	target  *option.Node // nil if there is none
	options *option.Node // a map
}

func readCall(data []byte) (*call, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, usagef("the call is empty: %s", callShape)
	}
	root, err := option.ReadJSON(callName, data)
	if err != nil {
		return nil, err
	}
	if root = unquoted(root); root.Shape != option.Map {
		return nil, usagef("%s", callShape)
	}
	tidyKeys(root)
	c := &call{options: &option.Node{Shape: option.Map, Pos: root.Pos}}
	if action := take(root, "action"); action != nil {
		c.action = strings.ToLower(strings.TrimSpace(action.Text))
	}
	c.target = take(root, "target", "path", "paths")
	if options := unquoted(take(root, "options")); options != nil && options.Shape == option.Map {
		c.options = options
	} else if options != nil && (options.Text != "" || len(options.Items) > 0) {
		return nil, usagef("options takes an object of names and values: %s", callShape)
	}
	// Whatever else stands beside the three was meant for options.
	c.options.Pairs = append(c.options.Pairs, root.Pairs...)
	return c, c.checkOptions()
}

func (c *call) checkOptions() error {
	tidyKeys(c.options)
	seen := map[string]bool{}
	for _, p := range c.options.Pairs {
		if seen[p.Key.Text] {
			return usagef("the option %s is given twice: keep one", p.Key.Text)
		}
		seen[p.Key.Text] = true
	}
	for _, key := range []string{"yes", "apply"} {
		if n := take(c.options, key); n != nil && n.Text != "false" {
			return usagef("a call only previews: leave out %s, show the person the answer's preview, and then apply the answer's plan", key)
		}
	}
	take(c.options, "dry_run") // Every call is one.
	take(c.options, "json")
	return nil
}

// onlyName returns the target of an action that takes one name at most, and no options.
func (c *call) onlyName() (string, error) {
	names := c.target.Many()
	switch {
	case len(c.options.Pairs) > 0 || len(names) > 1 || len(names) == 1 && names[0].Shape != option.Scalar:
		return "", usagef("%s takes no options, and one name as its target", c.action)
	case len(names) == 0:
		return "", nil
	default:
		return names[0].Text, nil
	}
}

// unquoted returns the object or list that n holds as a JSON string, or else n.
func unquoted(n *option.Node) *option.Node {
	if n == nil || n.Shape != option.Scalar {
		return n
	}
	if inner, err := option.ReadJSON(callName, []byte(n.Text)); err == nil && (inner.Shape == option.Map || inner.Shape == option.List) {
		return inner
	}
	return n
}

// take removes the first of keys that the map has, and returns its value or nil.
func take(m *option.Node, keys ...string) *option.Node {
	for _, key := range keys {
		if value := m.Get(key); value != nil {
			m.Pairs = slices.DeleteFunc(m.Pairs, func(p option.Pair) bool { return p.Value == value })
			return value
		}
	}
	return nil
}

// tidyKeys spells the keys of a map of options as they are declared, and drops those that are null.
func tidyKeys(m *option.Node) {
	m.Pairs = slices.DeleteFunc(m.Pairs, func(p option.Pair) bool { return p.Value.Shape == option.Null })
	respell(m)
}

func respell(m *option.Node) {
	for _, p := range m.Pairs {
		p.Key.Text = snakeCase(p.Key.Text)
	}
}

// snakeCase reads on-conflict, --on-conflict and onConflict as on_conflict.
func snakeCase(key string) string {
	var b strings.Builder
	afterLower := false
	for _, c := range strings.ReplaceAll(strings.TrimLeft(key, "-"), "-", "_") {
		if unicode.IsUpper(c) && afterLower {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(c))
		afterLower = unicode.IsLower(c)
	}
	return b.String()
}

// Arguments reads a tool's flat JSON object as forgivingly as a call, and refuses other keys than names.
func Arguments(data []byte, names ...string) (map[string]string, error) {
	values := map[string]string{}
	if len(data) == 0 {
		return values, nil
	}
	root, err := option.ReadJSON(callName, data)
	if err != nil {
		return nil, err
	}
	if root.Shape != option.Map && root.Shape != option.Null {
		return nil, usagef("the arguments are one JSON object")
	}
	tidyKeys(root)
	for _, p := range root.Pairs {
		if !slices.Contains(names, p.Key.Text) {
			return nil, option.Unknown(p.Key, "argument", "of this tool", names)
		}
		if p.Value.Shape != option.Scalar {
			return nil, usagef("%s takes one value", p.Key.Text)
		}
		values[p.Key.Text] = p.Value.Text
	}
	return values, nil
}
