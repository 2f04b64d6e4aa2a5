package output_test

import (
	"runtime"
	"testing"

	"filemill/internal/jobtest"
)

// A pattern is made into a regex, to know the job's own files by. No text in it may break that.
func TestOddTextInAPattern(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse these names")
	}
	t.Setenv("LATIN1", "gr\xfc\xdf")
	jobtest.Run(t, []jobtest.Case{
		{
			Name: "a backslash before dir", Job: "recursive: true\n" + `steps: [{copy: 'out/x\{dir}-{name}'}]`,
			Files:   jobtest.Files{"in/sub/a.txt": "1"},
			Changes: jobtest.Files{`in/out/x\sub-a.txt`: "1"},
		},
		{
			Name: "bytes that are not UTF-8 after a placeholder", Job: `steps: [{format: {to: '{name}_{env.LATIN1}.jsonl'}}]`,
			Files:   jobtest.Files{"in/a.csv": "n\nx\n", "in/gone_gr\xfc\xdf.jsonl": `{"n":"y"}` + "\n"},
			Changes: jobtest.Files{"in/a_gr\xfc\xdf.jsonl": `{"n":"x"}` + "\n"},
		},
		{
			Name: "such bytes before one", Job: `steps: [{format: {to: '{env.LATIN1}_{name}.jsonl'}}]`,
			Files:   jobtest.Files{"in/a.csv": "n\nx\n", "in/gr\xfc\xdf_gone.jsonl": `{"n":"y"}` + "\n"},
			Changes: jobtest.Files{"in/gr\xfc\xdf_a.jsonl": `{"n":"x"}` + "\n"},
		},
	})
}
