package codec

import (
	"regexp"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

func stating(t *testing.T, word string) Options {
	t.Helper()
	header, err := ParseHeader([]string{word})
	if err != nil {
		t.Fatal(err)
	}
	return Options{Header: header}
}

func TestRowsAroundTheHeader(t *testing.T) {
	const visits, visit = "day,fee\n2026-05-01,9\n", `day="2026-05-01" fee="9"`
	for _, c := range []reading{
		{about: "labels", content: "Pet,Rex\nKind,dog\n\n" + visits, want: "5:" + visit},
		{about: "labels with a number", content: "Chip,4711\nKind,dog\n\n" + visits, want: "5:" + visit},
		{about: "two blocks of labels", content: "Pet,Rex\nKind,dog\n\nVet,Lee\nTown,Oslo\n\n" + visits, want: "8:" + visit},
		{about: "labels and a title", content: "Pet,Rex\nKind,dog\n\nVisits\n" + visits, want: "6:" + visit},
		{about: "one label", content: "Pet,Rex\n\n" + visits, want: "4:" + visit},
		{about: "labels over words", content: "Vet:,Lee\n\npet,town\nRex,Oslo\n", want: `4:pet="Rex" town="Oslo"`},
		{about: "a summary", content: "Sums,,Fee\nMay,,9\nJune,,0\n\nday,fee,pet,vet\n2026-05-01,9,Rex,Lee\n2026-05-01,9,Tom,Lee\n",
			want: "6:" + visit + ` pet="Rex" vet="Lee" | 7:` + visit + ` pet="Tom" vet="Lee"`},
		{about: "words that may be labels", content: "a,b\nc,d\n\ne,f\ng,h\n", want: `2:a="c" b="d" | 4:a="e" b="f" | 5:a="g" b="h"`},
		{about: "no value in the first row", content: "Rex,N/A\nTom,4\n", want: `1:column_1="Rex" column_2="N/A" | 2:column_1="Tom" column_2="4"`},
		{about: "two rows", content: "Day,Cats,\n,In,Out\nMon,1,2\n", want: `3:Day="Mon" Cats In="1" Cats Out="2"`},
		{about: "pandas", content: ",kg,kg\n,min,max\npet,,\nRex,1,2\n", want: `4:pet="Rex" kg min="1" kg max="2"`},
		{about: "pandas with no index name", content: ",kg,age\n,min,max\nRex,1,2\n", want: `3:column_1="Rex" kg min="1" age max="2"`},
		{about: "a currency", content: "day,fee\n,$\n2026-05-01,9\n", want: `2:day="" fee="$" | 3:` + visit},
		{about: "units", content: "day,fee\n,$\n,net\n2026-05-01,9\n", want: `2:day="" fee="$" | 3:day="" fee="net" | 4:` + visit},
	} {
		message := ""
		all, err := records(input("a.csv", c.content), Options{Warn: func(_, m string) { message += m }}, stream.Sink{})
		advice := regexp.MustCompile(`set header: ([\w-]+)`).FindStringSubmatch(message)
		if got := show(all); got != c.want || err != nil || advice == nil {
			t.Errorf("%s:\n got %s %v %q\nwant %s", c.about, got, err, message, c.want)
			continue
		}
		c.options = stating(t, advice[1]) // It keeps the reading, with no warning.
		checkTables(t, []reading{c})
	}
	checkTables(t, []reading{
		{about: "a table of words, then another", content: "pet,kind,town\nRex,dog,Oslo\n\nday,fee,vet\n2026-05-01,9,Lee\n", fault: "line 4: another table"},
		{about: "a word that comes again", content: "pet,age\nRex,old\nTom,3\nBo,4\nKit,old\n",
			want: `2:pet="Rex" age="old" | 3:pet="Tom" age="3" | 4:pet="Bo" age="4" | 5:pet="Kit" age="old"`},
		{about: "an empty cell or no name", content: "Rex,,dog\nTom,4,cat\n", warning: unsure, want: `2:Rex="Tom" column_2="4" dog="cat"`},
		{about: "rows passed over", content: "day,fee\nDay,\"What was\npaid?\"\nq1,q2\n2026-05-01,9\n", options: stating(t, "1-4"), want: "5:" + visit},
		{about: "three levels", content: "A,,,\nB,,C,\nx,y,x,y\n1,2,3,4\n", options: stating(t, "1-3"), want: `4:A B x="1" A B y="2" A C x="3" A C y="4"`},
	})
	for _, word := range []string{"0-2", "3-2", "1-99"} {
		if header, err := ParseHeader([]string{word}); err == nil {
			t.Errorf("%s gives %v", word, header)
		}
	}
}

func TestATableThatFailsGivesNoDoubt(t *testing.T) {
	o := Options{Warn: func(_, message string) { t.Error(message) }}
	if _, err := Open(t.Context(), input("a.csv", "Pets\npet,age\nTom,1\n\nkind,price\nfish,2\n"), o); err == nil {
		t.Error("two tables are read as one")
	}
}

func TestReorderedHeader(t *testing.T) {
	far := "pet,in,out\n" + strings.Repeat("Tom,1,2\n", 99)
	checkTables(t, []reading{
		{about: "swapped", content: "pet,in,out\nTom,1,2\npet,out,in\nRex,3,4\n", fault: "line 3: the header is repeated here with its columns in another order"},
		{about: "far down", content: far + "out,pet,in\n3,Rex,4\n", fault: "line 101: the header is repeated"},
		{about: "a new column", content: far + "pet,fee,in,out\n", fault: "line 101: the header is repeated"},
		{about: "years", content: "pet,2025,2026\nTom,1,2\npet,2026,2025\n", fault: "line 3: the header is repeated"},
		{about: "a name as a value", content: "from,to\nto,Oslo\n", want: `2:from="to" to="Oslo"`},
		{about: "stated", content: "a,b\nb,a\n", options: stating(t, "1"), warning: unsure, want: `2:a="b" b="a"`},
	})
}

func TestStrayQuotesJoinNoRows(t *testing.T) {
	check(t, []reading{
		{about: "first column", name: "a.tsv", content: "item\tn\n\"odd\t1\n\npipe 3\"\t2\n", want: `2:item="\"odd" n="1" | 4:item="pipe 3\"" n="2"`},
		{about: "last column", name: "a.tsv", content: "n\titem\r\n1\t\"odd\r\n2\tpipe 3\"\r\n", want: `2:n="1" item="\"odd" | 3:n="2" item="pipe 3\""`},
		{about: "far down", name: "a.tsv", content: "item\tn\n" + strings.Repeat("a\t1\n", 2000) + "\"odd\t1\npipe 3\"\t2\n", fault: "line 2002: a quote here"},
		{about: "a cell of two lines", name: "a.tsv", content: "n\titem\n1\t\"a\nb\"\n", want: `2:n="1" item="a\nb"`},
		{about: "commas", name: "a.csv", content: "item,n\n\"odd,1\npipe 3\",2\n", warning: "ragged_row", want: `2:item="odd,1\npipe 3" n="2"`},
		{about: "prose", name: "a.csv", content: "n,item\n1,\"a\nb, c\"\n", want: `2:n="1" item="a\nb, c"`},
	})
}
