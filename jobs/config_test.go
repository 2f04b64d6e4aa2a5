package jobs_test

import (
	"testing"

	"filemill/jobs"
	"filemill/pipeline/actions"
	"filemill/rules/option"
)

func TestOnlyConfigThatShapesAResultIsInARecipe(t *testing.T) {
	read := func(text string) *option.Node {
		tree, err := option.ReadYAML("test", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return tree
	}
	recipe := func(text string) uint64 {
		config, err := jobs.ReadConfig(read(text), actions.All())
		if err != nil {
			t.Fatal(err)
		}
		job, err := jobs.Compiler{Actions: actions.All(), Config: config}.Compile(jobs.Definition{Name: "job", Dir: t.TempDir(), Tree: read("steps: [summarize]")})
		if err != nil {
			t.Fatal(err)
		}
		return job.Nodes[0].Recipe
	}
	if recipe("{}") != recipe("summarize: {host: '127.0.0.1:1', parallel: 4}") {
		t.Error("the server is in the recipe")
	}
	if recipe("{}") == recipe("summarize: {model: other}") {
		t.Error("the model is not in the recipe")
	}
}
