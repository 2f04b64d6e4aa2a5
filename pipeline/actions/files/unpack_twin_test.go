package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestEntriesThatComeTwice(t *testing.T) {
	const a, b = "id\n1\n", "id\n2\n"
	const book = "include: '*.zip'\n" + `steps: [{unpack: {then: [{rename: bank/}, {format: {to: ../l.csv, mode: append}}]}}, trash]`
	one, both, other := jobtest.Zip(files{"a.csv": a}), jobtest.Zip(files{"a.csv": a, "b.csv": b}), jobtest.Zip(files{"a.csv": b})
	twice := files{"in/s.zip": one, "in/t.zip": one}
	jobtest.Run(t, []jobtest.Case{
		{Name: "are one file, in this run and the next", Job: book, Files: twice,
			Changes: files{"in/s.zip": gone, "in/t.zip": gone, "in/bank/a.csv": a, "l.csv": "id,file\n1,bank/a.csv\n"},
			Then:    &jobtest.Case{Files: twice, Changes: files{"in/s.zip": gone, "in/t.zip": gone}}},
		{Name: "in archives that overlap", Job: book, Files: files{"in/s.zip": one, "in/t.zip": both, "in/u.zip": other},
			Changes: files{"in/s.zip": gone, "in/t.zip": gone, "in/u.zip": gone, "in/bank/a.csv": a, "in/bank/b.csv": b, "in/bank/a_2.csv": b,
				"l.csv": "id,file\n1,bank/a.csv\n2,bank/b.csv\n2,bank/a_2.csv\n"}},
		{Name: "from archives that stay", Job: `steps: [{unpack: {then: [{rename: ../x/}, {rename: ../bank/}]}}]`, Files: twice, Changes: files{"bank/a.csv": a}},
		{Name: "and are compressed", Job: `steps: [{unpack: {then: [{rename: ../bank/}, compress]}}]`, Files: twice, Changes: files{"bank/a.csv.gz": anything}},
		{Name: "under on_conflict: dedupe", Job: `steps: [{unpack: {then: [{rename: {pattern: ../bank/, on_conflict: dedupe}}]}}]`, Files: twice, Changes: files{"bank/a.csv": a}},
	})
}

func TestEntriesThatMatchNothing(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{{Name: "warn", Job: `steps: [{unpack: {entries: "*.cvs"}}]`, Files: files{"in/s.zip": jobtest.Zip(files{"a.csv": "x"})},
		Notes: []string{"archive_entry in/s.zip: `entries` matches nothing in it: its first entry is a.csv"}}})
}

func TestTrashingUnwantedEntries(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{{Name: "lets the archive go", Job: `steps: [{unpack: {then: [{trash: true, when: ext != "csv"}, {rename: ../bank/}]}}, trash]`,
		Files: files{"in/s.zip": jobtest.Zip(files{"a.csv": "x", "ad.txt": "y"})}, Changes: files{"in/s.zip": gone, "bank/a.csv": "x"}}})
}
