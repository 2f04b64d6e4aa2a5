package codec

import (
	"strings"
	"testing"
)

func checkTables(t *testing.T, cases []reading) {
	t.Helper()
	for i := range cases {
		cases[i].name = "a.csv"
	}
	check(t, cases)
}

const unsure = "header_unsure"

func TestHeaderIsWorkedOut(t *testing.T) {
	checkTables(t, []reading{
		{about: "notes beside a list", content: "pet,\nRex,\nTom,\nBo,\nKit,ill\nMax,sold\n", warning: unsure,
			want: `2:pet="Rex" column_2="" | 3:pet="Tom" column_2="" | 4:pet="Bo" column_2="" | 5:pet="Kit" column_2="ill" | 6:pet="Max" column_2="sold"`},
		{about: "notes from the start", content: "pet,\nKit,ill\nMax,sold\nBo,\n", warning: unsure,
			want: `2:pet="Kit" column_2="ill" | 3:pet="Max" column_2="sold" | 4:pet="Bo" column_2=""`},
		{about: "notes beside a table", content: "pet,age,\nRex,3,\nKit,4,ill\nMax,5,sold\n",
			want: `2:pet="Rex" age="3" column_3="" | 3:pet="Kit" age="4" column_3="ill" | 4:pet="Max" age="5" column_3="sold"`},
		{about: "a number among the notes", content: "pet\nRex\nBo\nKit,ill\nMax,5\nTom\n", fault: "line 4: this row has 2 cells"},
		{about: "a long title and a footer", content: "Pets,\nMay,\nOslo,\npet,age\nRex,3\nTom,4\nEnd,\n", warning: unsure,
			want: `5:pet="Rex" age="3" | 6:pet="Tom" age="4" | 7:pet="End" age=""`},
		{about: "a value missing from the first row", content: "n/a,3\n1,4\n", warning: unsure, want: `1:column_1="n/a" column_2="3" | 2:column_1="1" column_2="4"`},
		{about: "one number under many words", content: "old,new\na,x\nb,y\nc,z\nd,w\ne,2026\n",
			want: `2:old="a" new="x" | 3:old="b" new="y" | 4:old="c" new="z" | 5:old="d" new="w" | 6:old="e" new="2026"`},
		{about: "odd years", content: "pet,1990,2000,2005\nRex,1999,2001,3\n", want: `2:pet="Rex" 1990="1999" 2000="2001" 2005="3"`},
		{about: "shares", content: "pet,25%,50%\nRex,1,2\n", want: `2:pet="Rex" 25%="1" 50%="2"`},
		{about: "two rows over words", content: "Pet,Home,\n,Street,Town\nRex,Elm,Oslo\n", warning: unsure, want: `3:Pet="Rex" Home Street="Elm" Home Town="Oslo"`},
		{about: "bookings", content: "2026-01-05,Bakery,-3.20\n2026-01-06,Wage,900\n", warning: unsure,
			want: `1:column_1="2026-01-05" column_2="Bakery" column_3="-3.20" | 2:column_1="2026-01-06" column_2="Wage" column_3="900"`},
		{about: "words and numbers", content: "Rex,3\nTom,11\n", warning: unsure, want: `1:column_1="Rex" column_2="3" | 2:column_1="Tom" column_2="11"`},
		{about: "years of birth", content: "Rex,2019\nTom,2012\n", warning: unsure, want: `1:column_1="Rex" column_2="2019" | 2:column_1="Tom" column_2="2012"`},
		{about: "numbers that count", content: "1,2,3\n4,5,6\n", warning: unsure,
			want: `1:column_1="1" column_2="2" column_3="3" | 2:column_1="4" column_2="5" column_3="6"`},
		{about: "addresses", content: "a@x.org\nb@x.org\n", warning: unsure, want: `1:column_1="a@x.org" | 2:column_1="b@x.org"`},
		{about: "a title over data", content: "Pets\n\nRex,3\nTom,11\n", warning: unsure, want: `3:column_1="Rex" column_2="3" | 4:column_1="Tom" column_2="11"`},
		{about: "years", content: "pet,2025,2026\nRex,2010,5\n", want: `2:pet="Rex" 2025="2010" 2026="5"`},
		{about: "only years", content: "2025,2026\n1,2\n", want: `2:2025="1" 2026="2"`},
		{about: "one year", content: "pet,2026\nRex,5\n", warning: unsure, want: `2:pet="Rex" 2026="5"`},
		{about: "days", content: "pet,2026-01-01,2026-01-02\nRex,4,5\n", want: `2:pet="Rex" 2026-01-01="4" 2026-01-02="5"`},
		{about: "numbered columns", content: "id,1,2\n7,4,5\n", warning: unsure, want: `2:id="7" 1="4" 2="5"`},
		{about: "one column of prose", content: "wish\nmilk, no sugar\nsalt, oil, rice\n", warning: unsure, want: `2:wish="milk, no sugar" | 3:wish="salt, oil, rice"`},
		{about: "one column of names", content: "name\nLee, Ann\nKay, Bob\n", warning: unsure, want: `2:name="Lee, Ann" | 3:name="Kay, Bob"`},
		{about: "one column of amounts", content: "sum\n1,5\n7\n1,200,000\n", warning: unsure, want: `2:sum="1,5" | 3:sum="7" | 4:sum="1,200,000"`},
		{about: "one column of tags", content: "tags\nred,big\nold,wet,cold\n", warning: unsure, want: `2:tags="red,big" | 3:tags="old,wet,cold"`},
		{about: "a title over spaced cells", content: "Pets\nid, age, legs\n1, 2, 4\n", warning: unsure, want: `3:id="1" age="2" legs="4"`},
		{about: "two rows", content: "Day,Cats,,All\n,In,Out,\nMon,1,2,3\n", warning: unsure, want: `3:Day="Mon" Cats In="1" Cats Out="2" All="3"`},
		{about: "two rows that end in a group", content: "Day,Cats,\n,In,Out\nMon,1,2\nTue,3,4\n", warning: unsure,
			want: `3:Day="Mon" Cats In="1" Cats Out="2" | 4:Day="Tue" Cats In="3" Cats Out="4"`},
		{about: "groups over the same names", content: ",Cats,,Dogs,\nDay,In,Out,In,Out\nMon,1,2,3,4\n", warning: unsure,
			want: `3:Day="Mon" Cats In="1" Cats Out="2" Dogs In="3" Dogs Out="4"`},
		{about: "groups over years", content: "Day,Cats,Cats\n,2025,2026\nMon,1,2\n", warning: unsure, want: `3:Day="Mon" Cats 2025="1" Cats 2026="2"`},
		{about: "years over groups", content: "Day,2025,,2026,\n,In,Out,In,Out\nMon,1,2,3,4\n", warning: unsure,
			want: `3:Day="Mon" 2025 In="1" 2025 Out="2" 2026 In="3" 2026 Out="4"`},
		{about: "groups over names that need none", content: "Who,,Size\npet,age,kg\nRex,3,9\n", warning: unsure, want: `3:pet="Rex" age="3" kg="9"`},
		{about: "a first record with gaps", content: "pet,,age\nRex,dog,\nTom,cat,3\n", want: `2:pet="Rex" column_2="dog" age="" | 3:pet="Tom" column_2="cat" age="3"`},
	})
}

func TestFurtherHeaders(t *testing.T) {
	long := "Cats\n\npet,age\n" + strings.Repeat("Tom,1\n", 11_000) + "\nDogs\n\npet,age\nRex,2\n"
	checkTables(t, []reading{
		{about: "joined files", content: "pet,age\nTom,1\n\ufeffpet,age\nRex,2\n", warning: unsure, want: `2:pet="Tom" age="1" | 4:pet="Rex" age="2"`},
		{about: "joined far down", content: "pet,age\n" + strings.Repeat("pet,age\n", sampleRows) + "pug,1\npet,age\n", warning: unsure, want: `62:pet="pug" age="1"`},
		{about: "parts with titles", content: "Cats,\n,\npet,age\nTom,1\n,\nDogs,\n,\npet,age\nRex,2\n", warning: unsure + " " + unsure + " " + unsure,
			want: `4:pet="Tom" age="1" | 9:pet="Rex" age="2"`},
		{about: "a sparse row above the header", content: "pet,age\nTom,\npet,age\nRex,2\n", warning: unsure, want: `2:pet="Tom" age="" | 4:pet="Rex" age="2"`},
		{about: "titles with no gaps", content: "Cats,\npet,age\nTom,1\nDogs,\npet,age\nRex,2\n", warning: unsure + " " + unsure + " " + unsure,
			want: `3:pet="Tom" age="1" | 6:pet="Rex" age="2"`},
		{about: "a wider table below", content: "id,age\n1,1\n2,4\n\nkind,shop,price\nfish,A,2\nmeat,B,3\n", fault: "line 5: another table starts here"},
		{about: "a title far down", content: long, fault: "line 11007: the header is repeated here"},
		{about: "another table", content: "pet,age\nTom,1\n\nFood\nkind,price\nfish,2\n", fault: "line 5: another table starts here"},
		{about: "another table further down", content: "pet,age\n" + strings.Repeat("Tom,1\n", 200) + ",\nkind,price\nfish,2\n", fault: "line 203: another table starts here"},
		{about: "a gap after every row", content: "pet,age\n\nTom,1\n\nRex,old\n\nBo,2\n", want: `3:pet="Tom" age="1" | 5:pet="Rex" age="old" | 7:pet="Bo" age="2"`},
		{about: "the other table, chosen", content: "pet,age\nTom,1\n\nkind,price\nfish,2\n", options: Options{Header: Header{Line: 4}}, want: `5:kind="fish" price="2"`},
		{about: "a gap before an unknown number", content: "pet,age\nTom,1\n\nRex,n/a\nBo,2\n", want: `2:pet="Tom" age="1" | 4:pet="Rex" age="n/a" | 5:pet="Bo" age="2"`},
	})
}

func TestCommentsAndQuotes(t *testing.T) {
	checkTables(t, []reading{
		{about: "comments", content: "# a 3\" pipe, or so\nid,qty\n1,2\n# see,\"above\n#1042,5\n#end\n", warning: unsure, want: `3:id="1" qty="2" | 5:id="#1042" qty="5"`},
		{about: "a # in a cell's second line", content: "# note\nid,text\n1,\"a\n# b\"\n2,c\n", warning: unsure, want: `3:id="1" text="a\n# b" | 5:id="2" text="c"`},
		{about: "no comment on top", content: "id,qty\n# 1,2\n", want: `2:id="# 1" qty="2"`},
		{about: "a column named #", content: "#,qty\n1,2\n", want: `2:#="1" qty="2"`},
		{about: "a header as a comment", content: "# made today\n# x,y\n1,2\n", warning: unsure, want: `3:# x="1" y="2"`},
		{about: "colours", content: "#fff\n#abc\n", want: `2:#fff="#abc"`},
		{about: "backslashes", content: `id,note,qty` + "\n" + `1,"3\" pipe, old",2` + "\n" + `2,"\"a\\b\"",5` + "\n",
			want: `2:id="1" note="3\" pipe, old" qty="2" | 3:id="2" note="\"a\\b\"" qty="5"`},
		{about: "a folder's name", content: "dir,n\n\"C:\\tmp\\\",1\n\"D:\\\",2\n", want: `2:dir="C:\\tmp\\" n="1" | 3:dir="D:\\" n="2"`},
		{about: "a backslash far down", content: "id,note\n" + strings.Repeat("1,"+strings.Repeat("x", 999)+"\n", 70) + `2,"3\" pipe"` + "\n", fault: "line 72: a quote inside a cell"},
		{about: "a quote that shifts cells", content: "id,note,qty\n1,x,2\n2,\"3\" pipe, old\",5\n", fault: "line 3: a quote inside a cell"},
		{about: "a quote before a separator", content: "id,note,qty\n1,x,2\n2,\"3\", old\",5\n", fault: "line 3: a quote inside a cell"},
		{about: "a backslash before a separator", content: "id,note\n1,x\n2,a\\, b\n", fault: "line 3: a cell holds a separator"},
		{about: "single quotes", content: "id,note\n1,'x'\n2,'a, b'\n", fault: "line 3: a cell holds a separator"},
		{about: "a comment or a header", content: "# pet,town\nRex,Oslo\n", warning: unsure, want: `2:# pet="Rex" town="Oslo"`},
		{about: "ditto marks", content: "id,who,n\n1,\",2\n3,\",4\n", warning: "ragged_row", want: `2:id="1" who=",2\n3," n="4"`},
	})
}

func TestHeaderIsStated(t *testing.T) {
	with := func(words ...string) Options {
		header, err := ParseHeader(words)
		if err != nil {
			t.Fatal(err)
		}
		return Options{Header: header}
	}
	checkTables(t, []reading{
		{about: "false", content: "Tom,cat\nTom,cat\n", options: with("false"), want: `1:column_1="Tom" column_2="cat" | 2:column_1="Tom" column_2="cat"`},
		{about: "true", content: "pet,age\nTom,1\n", options: with("true"), want: `2:pet="Tom" age="1"`},
		{about: "names", content: "Tom;cat\n", options: with("pet", "kind"), want: `1:pet="Tom" kind="cat"`},
		{about: "names with an empty first cell", content: ",cat\n", options: with("pet", "kind"), want: `1:pet="" kind="cat"`},
		{about: "one name", content: "Lee, Ann\n", options: with("name"), want: `1:name="Lee, Ann"`},
		{about: "names that the file has", content: "pet,age\nTom,1\n", options: with("pet", "age"), want: `2:pet="Tom" age="1"`},
		{about: "names that add to the file's", content: "Pet, age\nTom,1,ill\n", options: with("pet", "age", "note"), want: `2:pet="Tom" age="1" note="ill"`},
		{about: "too few names", content: "Tom,1\nRex,1,250\n", options: with("pet", "age"), fault: "line 2: this row has 3 cells"},
		{about: "false keeps a long row", content: "a,1\nb,2\nc,3,x\n", options: with("false"), warning: "ragged_row",
			want: `1:column_1="a" column_2="1" | 2:column_1="b" column_2="2" | 3:column_1="c" column_2="3" column_3="x"`},
		{about: "names over a header", content: "a,b\nTom,1\n", options: with("pet", "age"), warning: unsure, want: `1:pet="a" age="b" | 2:pet="Tom" age="1"`},
		{about: "a row of numbers", content: "10,20\n1,2\n", options: with("1"), want: `2:10="1" 20="2"`},
		{about: "below a broken title", content: "\"Pets, all\n\npet;age\nTom;1\n", options: with("3"), want: `4:pet="Tom" age="1"`},
		{about: "past the head", content: strings.Repeat("a, b, c\n", 9000) + "pet,age\nTom,1\n", options: with("9001"), want: `9002:pet="Tom" age="1"`},
		{about: "like a comment", content: "# of pets,town\n# 3,Oslo\n", options: with("1"), want: `2:# of pets="# 3" town="Oslo"`},
		{about: "one column", content: "wish\nmilk, tea\n", options: with("1"), want: `2:wish="milk, tea"`},
		{about: "an empty row", content: "Pets\n\npet,age\n", options: with("2"), fault: "header is 2, but that row is empty"},
		{about: "past the end", content: "pet,age\n", options: with("5"), fault: "header is 5, but"},
	})
	check(t, []reading{{about: "no extension", content: "1,2\n3,4\n", options: with("a", "b"), want: `1:a="1" b="2" | 2:a="3" b="4"`}})
	for _, words := range [][]string{nil, {"0"}, {"a", "a"}, {"a", " "}} {
		if header, err := ParseHeader(words); err == nil {
			t.Errorf("%q gives %v", words, header)
		}
	}
}
