package pipeline_test

import (
	"testing"

	"filemill/internal/jobtest"
)

type files = jobtest.Files

const gone, anything = jobtest.Gone, jobtest.Any

func TestOwnFilesAreNoInput(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "a copy that an earlier step would sort", Job: `recursive: true
steps: [{rename: "{type}/"}, {copy: backup/}]`,
			Files:   files{"in/a.txt": "a"},
			Changes: files{"in/a.txt": gone, "in/documents/a.txt": "a", "in/backup/a.txt": "a"},
			Then:    &jobtest.Case{Files: files{"in/b.txt": "b"}, Changes: files{"in/b.txt": gone, "in/documents/b.txt": "b", "in/backup/b.txt": "b"}}},
		{Name: "an output whose source is trashed", Job: `steps: [{format: jsonl}, trash]`,
			Files: files{"in/a.csv": "id\n1\n"}, Changes: files{"in/a.csv": gone, "in/a.jsonl": `{"id":"1"}` + "\n"}},
		{Name: "split outputs among the inputs", Job: `steps: [{format: {to: "{region}.csv", mode: append}}]`,
			Files:   files{"in/a.csv": "region\nEU\nUS\n"},
			Changes: files{"in/EU.csv": "region,file\nEU,a.csv\n", "in/US.csv": "region,file\nUS,a.csv\n"}},
		{Name: "a table", Job: "tables: {t: in/t.csv}\nsteps: [{rename: \"{t[name].to}/\"}]",
			Files: files{"in/t.csv": "name,to\na,x\nt,y\n", "in/a.txt": "a"}, Changes: files{"in/a.txt": gone, "in/x/a.txt": "a"}},
		{Name: "a file rewritten in place stays an input", Job: `steps: [{format: tidy, when: size > 3}, {format: {to: ../list.csv, columns: [path]}}]`,
			Files: files{"in/a.txt": "a   \n"}, Changes: files{"in/a.txt": "a\n", "list.csv": "path\na.txt\n"}},
	})
}

func TestRehearsal(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "a name that never rests", Job: `steps: [{rename: {replace: {IMG: IMG_old, x: y}}}]`,
			Files: files{"in/IMG.jpg": "1", "in/x.jpg": "2"}, Changes: files{"in/x.jpg": gone, "in/y.jpg": "2"},
			Notes: []string{"unstable in/IMG.jpg: .*IMG_old.jpg.*IMG_old_old.jpg"}},
		{Name: "a file that has a folder's name holds up no other", Job: `steps: [{rename: "{type}/"}]`, Files: files{"in/data": "1", "in/a.json": "2", "in/b.png": "3"},
			Changes: files{"in/b.png": gone, "in/images/b.png": "3"}, Notes: []string{"conflict in/a.json: .*is a file", "unstable in/data: the job needs its name for a folder"}},
		{Name: "an output that a later run would take", Job: `steps: [{format: json, when: ext == "csv"}, {rename: done/}]`,
			Files: files{"in/a.csv": "id\n1\n"}, Notes: []string{"unstable in/a.csv: this run would make a.json of it"}},
		{Name: "a replaced output that would lose rows", Job: `steps: [{format: {to: ../all.csv, mode: replace}}, {trash: true, when: name == "a"}]`,
			Files: files{"in/a.csv": "id\n1\n", "in/b.csv": "id\n2\n"}, Changes: files{"all.csv": "id\n2\n"},
			Notes: []string{"unstable in/a.csv: .*mode: append"}},
		{Name: "a name that comes free too late", Job: `steps: [{rename: {pattern: b, on_conflict: skip}, when: name == "a"}, {trash: true, when: size > 1}]`,
			Files: files{"in/a.txt": "1", "in/b.txt": "22"}, Notes: []string{"conflict in/a.txt", "unstable in/b.txt: another file is waiting"}},
		{Name: "rows in the order of the new names", Job: `steps: [{rename: {replace: {a: z}}}, {format: {to: ../all.csv}}]`,
			Files:   files{"in/a.csv": "id\n1\n", "in/b.csv": "id\n2\n"},
			Changes: files{"in/a.csv": gone, "in/z.csv": "id\n1\n", "all.csv": "id\n2\n1\n"}},
		{Name: "a copy of both forms", Job: `steps: [{copy: ../backup/}, {format: tidy}]`,
			Files: files{"in/a.txt": "a  \n"}, Changes: files{"in/a.txt": "a\n", "backup/a.txt": "a  \n", "backup/a_2.txt": "a\n"}},
		{Name: "a table that the job writes", Job: `tables: {seen: seen.csv}
steps: [{format: {to: ../seen.csv, mode: append}, when: id not in seen}]`,
			Files: files{"in/a.csv": "id\n1\n"}, Changes: files{"seen.csv": "id,file\n1,a.csv\n"},
			Then: &jobtest.Case{Files: files{"in/b.csv": "id\n1\n2\n"}, Changes: files{"seen.csv": "id,file\n1,a.csv\n2,b.csv\n"}}},
	})
}

func TestAStepThatMatchesNothing(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "does not change what is copied", Job: `steps: [{copy: ../backup/}, {compress: gz, when: size < 0}, {rename: x/, when: size < 0}]`,
			Files: files{"in/a.txt": "same", "backup/b.txt": "same"}, Changes: files{"backup/a.txt": "same"}},
		{Name: "does not change what unpack passes on", Job: `steps: [unpack, {trash: true, when: size < 0}, {rename: x/}]`,
			Files: files{"in/a.txt": "a"}, Changes: files{"in/a.txt": gone, "in/x/a.txt": "a"}},
		{Name: "asks for no mode and no number", Job: `include: "*.csv"
steps: [{format: {to: ../all.csv}}, {format: jsonl}, {trash: true, when: size < 0}]`,
			Files: files{"in/a.csv": "id\n1\n"}, Changes: files{"all.csv": "id\n1\n", "in/a.jsonl": anything},
			Then: &jobtest.Case{Files: files{"in/a.csv": "id\n2\n"}, Changes: files{"all.csv": "id\n2\n", "in/a.jsonl": `{"id":"2"}` + "\n"}}},
		{Name: "but one that has taken a source away protects its output", Job: `include: "*.csv"
steps: [{format: jsonl}, {trash: true, when: size > 5}]`,
			Files: files{"in/a.csv": "id\n111\n"}, Changes: files{"in/a.csv": gone, "in/a.jsonl": anything},
			Then: &jobtest.Case{Files: files{"in/a.csv": "id\n2\n"}, Changes: files{"in/a_2.jsonl": `{"id":"2"}` + "\n"}}},
	})
}

func TestOnError(t *testing.T) {
	const reject = "\non_error: [{format: {to: ../why.csv, columns: [filename, error], mode: append}}, {rename: bad/}]"
	jobtest.Run(t, []jobtest.Case{
		{Name: "gets the file as it was, and frees the shared output", Job: `recursive: true
steps: [{rename: "x_{name}"}, {extract: {types: {n: number}}}, {format: {to: ../all.csv}}]` + reject,
			Files: files{"in/a.csv": "n\n1\n", "in/b.csv": "n\n2\nn/a\n", "all.csv": "old\n"},
			Changes: files{"in/a.csv": gone, "in/x_a.csv": anything, "in/b.csv": gone, "in/bad/b.csv": "n\n2\nn/a\n", "all.csv": "n\n1\n",
				"why.csv": "filename,error,file\n" + `b.csv,"line 3: n: ""n/a"" is not a number",bad/b.csv` + "\n"},
			Notes: []string{"bad_content in/b.csv"},
			Then:  &jobtest.Case{}},
		{Name: "a file that stays holds the output back", Job: "steps: [{format: {to: ../all.csv}}]\non_error: [{copy: ../bad/}]",
			Files: files{"in/a.csv": "n\n1\n", "in/b.csv": "n\n\"2\n", "all.csv": "old\n"}, Changes: files{"bad/b.csv": anything},
			Notes: []string{"output_kept all.csv", "bad_content in/b.csv"}},
		{Name: "takes a skipped file", Job: "steps: [{extract: {required: id}}, {rename: ok/}]" + reject,
			Files: files{"in/a.txt": "nothing"}, Changes: files{"in/a.txt": gone, "in/bad/a.txt": "nothing", "why.csv": anything},
			Notes: []string{"missing_value in/a.txt"}},
		{Name: "not for a name that is taken", Job: "steps: [{rename: {pattern: ../out/, on_conflict: error}}]" + reject,
			Files: files{"in/a.txt": "1", "out/a.txt": "2"}, Notes: []string{"conflict in/a.txt"}},
		{Name: "not for a model that is down", Job: "steps: [{summarize: {fallback: fail}}]" + reject,
			Files: files{"in/a.txt": "The pump failed."}, Notes: []string{"model_failed in/a.txt"}},
		{Name: "not for a broken ledger", Job: "steps: [{format: {to: ../all.csv, mode: append}}]" + reject,
			Files: files{"in/a.csv": "n\n1\n", "all.csv": "n,file\n\"1\n"}, Notes: []string{"bad_output in/a.csv"}},
		{Name: "can fail itself", Job: "steps: [{fail: no}]\non_error: [{rename: \"{taken}\"}]",
			Files: files{"in/a.txt": "a"}, Notes: []string{"failed_check in/a.txt: no", "missing_value in/a.txt"}},
		{Name: "alone has error", Job: `steps: [{rename: "{error}"}]`, Refused: "only the steps of on_error"},
	})
}

func TestTables(t *testing.T) {
	const job = "tables: {names: names.csv}\nsteps: [{rename: \"{names[filename].new}\"}]"
	jobtest.Run(t, []jobtest.Case{
		{Name: "a whole cell names folders below the input", Job: job,
			Files: files{"names.csv": "old,new\na.pdf,2024/tax.pdf\nb.pdf,../b\nc.pdf,/etc/c\nd.pdf,sub\\\n",
				"in/a.pdf": "a", "in/b.pdf": "b", "in/c.pdf": "c", "in/d.pdf": "d", "in/e.pdf": "e"},
			Changes: files{"in/a.pdf": gone, "in/2024/tax.pdf": "a", "in/d.pdf": gone, "in/sub/d.pdf": "d"},
			Notes:   []string{"bad_content in/b.pdf: .*only name folders below", "bad_content in/c.pdf", `missing_value in/e.pdf: .*no key "e.pdf"`}},
		{Name: "any other cell is one part of a name", Job: "tables: {t: t.json}\nsteps: [{rename: \"x/{t[name].dir}/\"}]",
			Files: files{"t.json": `[{"name":"a","dir":"../up"}]`, "in/a.txt": "a"}, Changes: files{"in/a.txt": gone, "in/x/_up/a.txt": "a"}},
		{Name: "a key given twice", Job: job, Files: files{"names.csv": "old,new\na,b\na,c\n", "in/a": "a"}, Refused: `line 3.*"a"`},
		{Name: "no such file", Job: job, Files: files{"in/a": "a"}, Refused: "there is no file .*names.csv"},
	})
}
