package jobs

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/option"
	"filemill/rules/value"
)

// vars are a job's vars while it is compiled.
type vars struct {
	texts    map[string]string
	declared []string
	extra    []*option.Node // the keys that only --set or `with` gives
}

// defineVars defines the declared vars, with the values in set in place of theirs.
// preset says that filemill has declared them, not the user.
func defineVars(b *step.Builder, declared *option.Node, set []option.Pair, preset bool) *vars {
	v := &vars{texts: map[string]string{"job_dir": b.JobDir}}
	var pairs []option.Pair
	if declared != nil {
		if declared.Shape != option.Map && declared.Shape != option.Null {
			b.Refuse(declared.Pos, "vars takes names and values, as in `vars: {archive: ~/Archive}`")
		}
		for _, p := range declared.Pairs {
			pairs, v.declared = append(pairs, p), append(v.declared, p.Key.Text)
		}
	}
	for _, override := range set {
		i := slices.IndexFunc(pairs, func(p option.Pair) bool { return p.Key.Text == override.Key.Text })
		if i < 0 {
			pairs, v.extra = slices.Insert(pairs, 0, override), append(v.extra, override.Key)
		} else {
			pairs[i] = override
		}
	}
	for _, p := range pairs {
		var traits uint16
		if preset && !slices.Contains(set, p) {
			traits = scope.Preset
		}
		v.define(b, p, traits)
	}
	return v
}

func (v *vars) define(b *step.Builder, p option.Pair, traits uint16) {
	name := p.Key.Text
	switch {
	case !isIdentifier(name):
		b.Refuse(p.Key.Pos, "%q cannot name a var: use letters, digits and _, and start with a letter", name)
	case p.Value.Shape == option.Null:
		b.Refuse(p.Key.Pos, "the var %s has no value: give it one here, or with --set %[1]s=VALUE", name)
	case p.Value.Shape == option.Scalar:
		v.texts[name] = v.expand(b, option.Text{Value: p.Value.Text, Pos: p.Value.Pos})
		b.Scope.Constant(name, scalar(v.texts[name]), traits)
		return
	}
	b.Scope.Constant(name, value.OfJSON(asJSON(p.Value)), traits)
}

func isIdentifier(name string) bool {
	return name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(c rune) bool {
		return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	})
}

// scalar types a var only where that changes none of its text.
func scalar(text string) value.Value {
	switch {
	case text == "true" || text == "false":
		return value.OfBool(text == "true")
	case text != "" && strings.Trim(text, "-.0123456789") == "" && json.Valid([]byte(text)):
		return value.OfNumber(text)
	default:
		return value.OfText(text)
	}
}

func asJSON(n *option.Node) string {
	var parts []string
	switch n.Shape {
	case option.List:
		for _, item := range n.Items {
			parts = append(parts, asJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case option.Map:
		for _, p := range n.Pairs {
			parts = append(parts, quoted(p.Key.Text)+":"+asJSON(p.Value))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case option.Null:
		return "null"
	}
	if scalar(n.Text).Kind() != value.Text {
		return n.Text
	}
	return quoted(n.Text)
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}

// expand fills in {job_dir}, {env.NAME} and the vars so far, and refuses any other
// placeholder. Braces that are none stay: a var may hold a regex.
func (v *vars) expand(b *step.Builder, t option.Text) string {
	if !strings.Contains(t.Value, "{") {
		return t.Value
	}
	return regexp.MustCompile(`\{[\pL_][\pL\d_.]*(?:(?::[^\s{}"]|[(\[]| ?\|| ?\?\?)[^{}]*)?\}`).ReplaceAllStringFunc(t.Value, func(placeholder string) string {
		name := placeholder[1 : len(placeholder)-1]
		if text, ok := v.texts[name]; ok {
			v.extra = slices.DeleteFunc(v.extra, func(key *option.Node) bool { return key.Text == name })
			return text
		}
		key, isEnv := strings.CutPrefix(name, "env.")
		switch {
		case strings.ContainsAny(name, ":([|?"):
			b.Refuse(t.Pos, "%s has no value here: input, tables, vars and `with` can use only job_dir, env.NAME and earlier vars, with no format or function", placeholder)
		case isEnv && b.Env == nil:
			b.Refuse(t.Pos, "jobs have no env here: write the value out")
		case isEnv:
			if text, _ := b.Env(key); text != "" {
				return text
			}
			b.Refuse(t.Pos, "the environment has no %s", key)
		case strings.Contains(t.Value, `\p`+placeholder):
			return placeholder
		default:
			b.Refuse(t.Pos, "%s has no value here: input, tables, vars and `with` can use only job_dir, env.NAME and earlier vars", placeholder)
		}
		return name // With its braces, a used job would refuse it again.
	})
}

// refuseIdle refuses a --set or a `with` that nothing reads, which is surely a slip.
func (v *vars) refuseIdle(b *step.Builder) {
	for _, key := range v.extra {
		if !b.Scope.Uses(key.Text) {
			b.Add(option.Unknown(key, "var", "in this job", v.declared))
		}
	}
}
