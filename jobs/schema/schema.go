// Package schema describes jobs as a JSON Schema, made from the declared options.
package schema

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"filemill/jobs"
	"filemill/pipeline/step"
	"filemill/rules/option"
)

type schema = jsonschema.Schema

// JSON returns the schema of the jobs that use actions. It is in draft 7, which every editor reads.
func JSON(actions step.Registry) ([]byte, error) {
	job := object(jobs.Keys())
	job.Schema, job.Title = "http://json-schema.org/draft-07/schema#", "filemill job"
	job.Required = []string{"steps"}
	job.Properties["vars"].Types = []string{"object", "null"}
	job.Definitions = map[string]*schema{
		"text":   {Types: []string{"string", "number", "boolean"}},
		"switch": {AnyOf: []*schema{{Type: "boolean"}, {Enum: []any{"true", "false", "yes", "no", "on", "off"}}}},
		"step":   stepOf(actions),
	}
	text, err := json.MarshalIndent(job, "", "  ")
	return append(text, '\n'), err
}

func ref(name string) *schema { return &schema{Ref: "#/definitions/" + name} }

// stepOf describes a step: one action with the keys beside it, or an action's bare name.
func stepOf(actions step.Registry) *schema {
	full, bare := object(jobs.StepKeys()), &schema{}
	for _, a := range actions {
		_, set := a.Declared()
		forms := []*schema{object(set), {Type: "null"}, {Enum: []any{true}}}
		if short := set.ShortSpec(); short != nil {
			// A map is always the long form.
			forms = append(forms, &schema{Description: short.Help, AllOf: []*schema{value(short)}, Not: &schema{Type: "object"}})
		}
		full.Properties[a.Name] = &schema{Description: a.Summary, AnyOf: forms}
		full.PropertyOrder = append(full.PropertyOrder, a.Name)
		full.OneOf = append(full.OneOf, &schema{Required: []string{a.Name}})
		bare.Enum = append(bare.Enum, a.Name)
		addBeside(full, a.Name, set)
	}
	for _, holder := range jobs.Holders() {
		_, set := holder.Declared()
		full.Properties[holder.Name] = object(set).Properties[holder.Name]
		full.PropertyOrder = append(full.PropertyOrder, holder.Name)
		full.OneOf = append(full.OneOf, &schema{Required: []string{holder.Name}})
		addBeside(full, holder.Name, set)
	}
	return &schema{AnyOf: []*schema{full, bare}}
}

// addBeside lets a step have those of an action's options that may stand beside it.
func addBeside(full *schema, action string, set *option.Set) {
	for _, spec := range set.Specs {
		if spec.MayBeBeside {
			full.Properties[spec.Name] = object(set).Properties[spec.Name]
			full.PropertyOrder = append(full.PropertyOrder, spec.Name)
			if full.DependencyStrings == nil {
				full.DependencyStrings = map[string][]string{}
			}
			full.DependencyStrings[spec.Name] = []string{action}
		}
	}
}

func object(set *option.Set) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, PropertyOrder: set.Names(), AdditionalProperties: &schema{Not: &schema{}}}
	for _, spec := range set.Specs {
		property := value(spec)
		if property.Ref != "" { // Draft 7 ignores what stands beside a $ref.
			property = &schema{AllOf: []*schema{property}}
		}
		property.Description, property.Default = spec.Help, defaultOf(spec)
		s.Properties[spec.Name] = property
	}
	return s
}

func defaultOf(spec *option.Spec) json.RawMessage {
	switch {
	case spec.Default == "":
		return nil
	case spec.Type == option.String:
		quoted, _ := json.Marshal(spec.Default) // A string always encodes.
		return quoted
	default:
		return json.RawMessage(spec.Default)
	}
}

// value describes what an option takes. The decoder reads every scalar as text, so a number may be quoted.
func value(spec *option.Spec) *schema {
	switch spec.Type {
	case option.Boolean:
		return ref("switch")
	case option.Integer:
		return &schema{Types: []string{"integer", "string"}, Minimum: new(0.0), Pattern: `^[0-9]+$`}
	case option.Decimal:
		return &schema{Types: []string{"number", "string"}, Pattern: `^-?[0-9.]+$`}
	case option.Strings:
		return oneOrList(ref("text"))
	case option.Entries:
		return entries(spec)
	case option.Steps:
		return &schema{AnyOf: []*schema{{Type: "array", Items: ref("step"), MinItems: new(1)}, ref("step")}}
	case option.Tree:
		return &schema{}
	}
	if len(spec.Choices) == 0 {
		return ref("text")
	}
	choice := &schema{}
	for _, word := range spec.Choices {
		choice.Enum = append(choice.Enum, word)
	}
	return choice
}

func oneOrList(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Type: "array", Items: item.CloneSchemas()}, {Type: "null"}}}
}

func entries(spec *option.Spec) *schema {
	pairs := &schema{Type: "object", AdditionalProperties: ref("text")}
	switch {
	case spec.TakesSeveral:
		pairs.AdditionalProperties = oneOrList(ref("text"))
	case spec.TakesBare:
		pairs.AdditionalProperties = &schema{AnyOf: []*schema{ref("text"), {Type: "null"}}}
	}
	if spec.TakesBare {
		return oneOrList(&schema{AnyOf: []*schema{ref("text"), pairs}})
	}
	all := oneOrList(pairs)
	all.AnyOf = append(all.AnyOf, &schema{Type: "string", Pattern: "="}) // key=value, as in a flag
	return all
}
