package jobs

import (
	"errors"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/option"
)

// Config is the user's config.yaml. The zero Config changes no default.
type Config struct {
	// Host is the Ollama server. It is no option of a step: a job never chooses where text goes.
	Host string
	// Parallel is how many requests that server works on at once; 0 if it is not set.
	Parallel int
	reading  Reading
	tree     *option.Node
}

// ReadConfig checks the tree of a config.yaml against the actions.
func ReadConfig(tree *option.Node, actions step.Registry) (Config, error) {
	if tree.Shape != option.Map && tree.Shape != option.Null {
		return Config{}, tree.Pos.Errorf("the config is a map such as `summarize: {model: llama3.2}`")
	}
	sections, errs := map[string]*option.Set{}, []error{}
	var host option.Text
	var reading Reading
	var parallel int
	own := &option.Set{}
	reading.Declare(own)
	own = configurable(own)
	names := own.Names()
	for _, a := range actions {
		_, set := a.Declared()
		if set = configurable(set); a.Name == "summarize" {
			set.Text(&host, "host", "The Ollama server")
			set.Int(&parallel, "parallel", "How many requests to keep at work", 1)
		}
		if len(set.Specs) > 0 {
			sections[a.Name], names = set, append(names, a.Name)
		}
	}
	for _, p := range tree.Pairs {
		if set := sections[p.Key.Text]; own.Find(p.Key.Text) != nil {
			errs = append(errs, own.Decode("the config", mapOf(tree.Pos, p)))
		} else if set == nil {
			errs = append(errs, option.Unknown(p.Key, "key", "in the config", names))
		} else {
			errs = append(errs, set.Decode("the config's "+p.Key.Text, p.Value))
		}
	}
	errs = append(errs, reading.applyTo(&step.Settings{})...)
	return Config{Host: host.Value, Parallel: parallel, reading: reading, tree: tree}, errors.Join(errs...)
}

func configurable(set *option.Set) *option.Set {
	return &option.Set{Specs: slices.DeleteFunc(slices.Clone(set.Specs), func(s *option.Spec) bool { return !s.InConfig })}
}

// apply sets an action's defaults.
func (c Config) apply(action string, set *option.Set) error {
	return configurable(set).Decode(action, c.defaults(action))
}

// defaults returns an action's section, less the keys about the server, which shape no result.
func (c Config) defaults(action string) *option.Node {
	section := c.tree.Get(action)
	if section == nil {
		return mapOf(option.Pos{})
	}
	return withoutKeys(section, []string{"host", "parallel"})
}
