package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

type files = jobtest.Files

const gone, anything = jobtest.Gone, jobtest.Any

func TestRenameAndCopy(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "numbers go on", Job: `steps: [{rename: "{date}_{seq:02d}"}]`, Files: files{"in/a.txt": "a", "in/2026-03-01_04.txt": "old"},
			Changes: files{"in/a.txt": gone, "in/2026-03-01_05.txt": "a"}},
		{Name: "another spelling of the format is not doubled", Job: "tables: {t: t.csv}\nwhen: filename in t\n" + `steps: [{rename: "{t[filename].new}"}]`,
			Files:   files{"t.csv": "old,new\na.jpeg,Pass.jpg\nb.TIF,Plan.tiff\nc.png,Logo.jpg\nd.tgz,Kit.tar.gz\n", "in/a.jpeg": "a", "in/b.TIF": "b", "in/c.png": "c", "in/d.tgz": "d"},
			Changes: files{"in/a.jpeg": gone, "in/b.TIF": gone, "in/c.png": gone, "in/d.tgz": gone, "in/Pass.jpg": "a", "in/Plan.tiff": "b", "in/Logo.jpg.png": "c", "in/Kit.tar.gz": "d"}},
		{Name: "a sidecar follows", Job: `steps: [{rename: {pattern: ../out/, sidecars: xmp}, when: ext == "jpg"}]`, Files: files{"in/a.jpg": "1", "in/a.xmp": "2", "out/a.jpg": "3"},
			Changes: files{"in/a.jpg": gone, "in/a.xmp": gone, "out/a_2.jpg": "1", "out/a_2.xmp": "2"}},
		{Name: "a file that is renamed after its copy is not copied again", Job: `steps: [{copy: ../old/}, {rename: "x_{name}"}]`, Files: files{"in/a.txt": "a"},
			Changes: files{"in/a.txt": gone, "in/x_a.txt": "a", "old/a.txt": "a"}},
		{Name: "unless the next run could not tell", Job: `steps: [{copy: ../old/}, {rename: b, when: name == "a"}]`, Files: files{"in/a.txt": "a"},
			Changes: files{"in/a.txt": gone, "in/b.txt": "a", "old/a.txt": "a", "old/b.txt": "a"}},
		{Name: "a twin of another kind is not taken for a copy", Job: "recursive: true\n" + `steps: [{copy: "{ext}/"}, {rename: "x_{name}"}]`, Files: files{"in/a.jpg": "1", "in/sub/n": "1"},
			Changes: files{"in/a.jpg": gone, "in/x_a.jpg": "1", "in/jpg/a.jpg": "1", "in/sub/n": gone, "in/sub/x_n": "1", "in/n": "1"}},
		{Name: "a copy by a field is no input", Job: "recursive: true\n" + `steps: [{rename: "{ext}/"}, {extract: [k]}, {copy: "by/{k}/"}]`, Files: files{"in/a.csv": "k\nx\n"},
			Changes: files{"in/a.csv": gone, "in/csv/a.csv": "k\nx\n", "in/by/x/a.csv": "k\nx\n"}},
	})
}

func TestDedupe(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "a keeper that is trashed keeps nothing", Job: `steps: [dedupe, {trash: true, when: name == "a"}]`, Files: files{"in/a": "x", "in/b": "x", "in/c": "x"},
			Changes: files{"in/a": gone, "in/c": gone}},
		{Name: "a compressed duplicate", Job: `steps: [compress, {rename: {pattern: ../old/x, on_conflict: dedupe}}]`, Files: files{"in/a.txt": "x"},
			Changes: files{"in/a.txt": gone, "old/x.txt.gz": anything},
			Then:    &jobtest.Case{Files: files{"in/a.txt": "x"}, Changes: files{"in/a.txt": gone}}},
		{Name: "against a folder that the run makes", Job: `steps: [{dedupe: {against: ../safe}}, {rename: ../safe/}]`, Files: files{"in/a": "x"}, Changes: files{"in/a": gone, "safe/a": "x"}},
		{Name: "against none", Job: `steps: [{dedupe: {against: ../safe}}]`, Files: files{"in/a": "x"}, Refused: "there is no folder"},
	})
}

func TestUnpack(t *testing.T) {
	kit := jobtest.Zip(files{"docs/a.txt": "Id: 7\n", "b.txt": "Id: 8\n", "c.csv": "n\n1\n"})
	in := files{"in/kit.zip": kit}
	jobtest.Run(t, []jobtest.Case{
		{Name: "entries, and the archive is spared", Files: in, Job: `steps: [{unpack: {entries: "*.TXT"}}, trash]`,
			Changes: files{"in/kit/docs/a.txt": anything, "in/kit/b.txt": anything}, Notes: []string{"archive_entry in/kit.zip: is not trashed"}},
		{Name: "then writes each once, to its last place", Files: in,
			Job:     `steps: [{unpack: "{name}/", then: [{extract: [id], when: ext == "txt"}, {rename: "../out/{id}", when: ext == "txt"}]}, trash]`,
			Changes: files{"in/kit.zip": gone, "out/7.txt": "Id: 7\n", "out/8.txt": "Id: 8\n", "in/kit/c.csv": "n\n1\n"}},
		{Name: "an entry that is there is not written again", Files: files{"in/kit.zip": kit, "out/a.txt": "other", "out/a_2.txt": "Id: 7\n"},
			Job:     `steps: [{unpack: {entries: "*.txt", then: [{rename: ../out/}, {format: {to: ../list.csv, columns: [filename]}}]}}]`,
			Changes: files{"out/b.txt": "Id: 8\n", "list.csv": "filename\nb.txt\na_2.txt\n"}},
		{Name: "and takes no number", Files: in, Job: `steps: [{unpack: {entries: "*.txt", then: [{rename: "../out/{seq}"}]}}]`,
			Changes: files{"out/1.txt": "Id: 8\n", "out/2.txt": "Id: 7\n"},
			Then:    &jobtest.Case{Files: files{"in/more.zip": jobtest.Zip(files{"z.txt": "z"})}, Changes: files{"out/3.txt": "z"}}},
		{Name: "nor once it is tidied or compressed", Files: files{"in/k.zip": jobtest.Zip(files{"a.txt": "a  \n", "b.md": "b"})},
			Job:     `steps: [{unpack: {then: [{rename: ../out/}, {format: tidy, when: ext == "txt"}, {compress: gz, when: ext == "md"}]}}]`,
			Changes: files{"out/a.txt": "a\n", "out/b.md.gz": anything}},
		{Name: "records of entries, which are not kept", Files: in,
			Job:     `steps: [{unpack: {entries: "*.csv", then: [{format: {to: ../all.csv, mode: append}}, trash]}}]`,
			Changes: files{"all.csv": "n,file\n1,kit/c.csv\n"}},
		{Name: "an output beside an entry", Files: in, Job: `steps: [{unpack: {entries: "*.csv", then: [{format: jsonl}]}}]`,
			Changes: files{"in/kit/c.csv": anything, "in/kit/c.jsonl": `{"n":"1"}` + "\n"}},
		{Name: "an entry that is skipped stays in the archive", Files: in, Job: `steps: [{unpack: {then: [{extract: {fields: id, required: id}}, {rename: "../{id}"}]}}, trash]`,
			Changes: files{"7.txt": anything, "8.txt": anything}, Notes: []string{"archive_entry in/kit.zip", "missing_value in/kit.zip/c.csv"}},
		{Name: "unless on_error takes it", Files: in, Job: `steps: [{unpack: {then: [{fail: x, when: ext == "csv"}]}}, trash]` + "\non_error: [{rename: ../bad/}]",
			Changes: files{"in/kit.zip": gone, "in/kit/docs/a.txt": anything, "in/kit/b.txt": anything, "bad/c.csv": "n\n1\n"}, Notes: []string{"failed_check in/kit.zip/c.csv"}},
		{Name: "an archive in an archive", Files: files{"in/outer.zip": jobtest.Zip(files{"kit.zip": kit})},
			Job:     `steps: [{unpack: {then: [{unpack: "{name}"}, trash]}}, trash]`,
			Changes: files{"in/outer.zip": gone, "in/outer/kit/docs/a.txt": anything, "in/outer/kit/b.txt": anything, "in/outer/kit/c.csv": anything}},
		{Name: "a file of the same name is no archive's folder", Files: files{"in/k.zip": jobtest.Zip(files{"a.txt": "a"}), "in/k/mine.txt": "mine"},
			Job: `steps: [{unpack: {then: [{rename: "x_{name}"}]}}]`, Changes: files{"in/k_2/x_a.txt": "a"}},
	})
}
