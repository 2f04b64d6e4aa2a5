package records_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestChecksOfTotalsSeeTheReportedFiles(t *testing.T) {
	const (
		first = "steps:\n- extract: {}\n- {fail: no price, when: price == nil}\n"
		twice = "- group: [id]\n- {fail: '{id} is there twice', when: count > 1}\n"
		write = "- format: {to: ../ids.csv}\n"
	)
	both := []string{"failed_check : 2 is there twice", "failed_check in/a.csv: no price"}
	two := jobtest.Files{"in/a.csv": "id,price\n1,\n2,3\n", "in/b.csv": "id,price\n2,4\n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "in the one file", Job: first + twice, Files: jobtest.Files{"in/a.csv": "id,price\n1,\n2,3\n2,4\n"}, Notes: both},
		{Name: "across files", Job: first + twice, Files: two, Notes: both},
		{Name: "among the sound files, said once", Job: first + twice, Files: jobtest.Files{"in/a.csv": "id,price\n1,\n", "in/b.csv": "id,price\n2,4\n2,5\n"}, Notes: both},
		{Name: "the sound file goes on", Job: first + twice + write + "on_error:\n- rename: ../rejected/\n", Files: two, Notes: both,
			Changes: jobtest.Files{"in/a.csv": jobtest.Gone, "rejected/a.csv": jobtest.Any, "ids.csv": "id,count\n2,1\n"}},
		{Name: "not what unique would drop", Job: first + "- unique: [id]\n" + twice, Files: two, Notes: both[1:]},
	})
}
