package lang

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/rules/value"
)

var errUnreadable = errors.New("unreadable")

// facts is a Scope and an Env for one file.
type facts struct {
	values map[string]value.Value
	read   []string
}

func sampleFile() *facts {
	east := time.FixedZone("", 2*3600)
	return &facts{values: map[string]value.Value{
		"name": value.OfText("Cafe\u0301 Menu 07"), "ext": value.OfText("pdf"), "type": value.OfText("documents"),
		"size": value.OfInt(2048), "count": value.OfInt(3), "seq": value.OfInt(7), "empty": value.OfBool(false),
		"modified": value.OfDateTime(time.Date(2026, 3, 1, 0, 30, 0, 0, east)),
		"date":     value.OfDateTime(time.Date(2026, 3, 1, 0, 30, 0, 0, east)),
		"now":      value.OfDateTime(sampleNow()), "age": value.OfDuration(40 * day),
		"taken": {}, "text": {}, "exif.Make": value.OfText("Canon"), "env.HOME": value.OfText("/home/ada"),
		"wanted": value.OfText("pdfa, txt"), "limit": value.OfText("500"), "keep": value.OfText("30d"), "on": value.OfText("true"),
		"kinds": value.OfJSON(`["pdf","txt"]`), "folders": value.OfJSON(`{"pdf":"Papers"}`),
	}}
}

func sampleNow() time.Time { return time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC) }

func (f *facts) Lookup(name string) (*Var, bool) {
	if table, ok := sampleTables()[name]; ok {
		return &Var{Name: name, Table: table}, true
	}
	key := strings.TrimPrefix(name, "file.")
	v, ok := f.values[key]
	found := &Var{Name: name, Key: key, Kind: v.Kind()}
	if key == "type" {
		found.Choices = []string{"images", "documents", "other"}
	}
	return found, ok
}

func (f *facts) Names() []string { return slices.Sorted(maps.Keys(f.values)) }

func (f *facts) Get(v *Var) (value.Value, error) {
	f.read = append(f.read[:min(len(f.read), 8)], v.Name)
	if v.Key == "text" {
		return value.Value{}, errUnreadable
	}
	return f.values[v.Key], nil
}

func config(records bool) Config {
	return Config{Scope: sampleFile(), Records: records, Now: sampleNow()}
}

func sampleRecord() *value.Record {
	rec := &value.Record{Schema: &value.Schema{}, Line: 12}
	add := func(name string, v value.Value) {
		rec.Schema.Names, rec.Values = append(rec.Schema.Names, name), append(rec.Values, v)
	}
	for _, cell := range [][2]string{
		{"level", "ERROR"}, {"amount", "612.50"}, {"qty", "3"}, {"price", "19.99"}, {"Unit Price", "€ 1.234,56"},
		{"type", "refund"}, {"Name", "Ada"}, {"last", "Byron"}, {"a.b", "dotted"}, {"blank", ""}, {"word", "n/a"},
		{"odd", "1,234"}, {"id", "12345678901234567891"}, {"zip", "00742"}, {"due", "3 May 2024"}, {"paid", "2024-05-13"},
		{"slashed", "03/04/2024"}, {"sum", "10"}, {"env", "prod"}, {"active", "TRUE"},
	} {
		add(cell[0], value.OfText(cell[1]))
	}
	add("user", value.OfJSON(`{"id":9007199254740993,"name":"ada","roles":["a","b"]}`))
	add("tags", value.OfJSON(`["x","y","5"]`))
	add("items", value.OfJSON(`[{"p":0.1},{"p":0.2}]`))
	add("nothing", value.OfNull())
	add("at", value.OfStamp("Mar  1 10:00:00", value.Unsettled, sampleNow()))
	return rec
}

func eval(t *testing.T, src string, rec *value.Record) (value.Value, error) {
	t.Helper()
	e, err := Compile(src, config(rec != nil))
	if err != nil {
		t.Errorf("%s does not compile: %v", src, err)
		return value.Value{}, nil
	}
	return new(Machine).Eval(e, sampleFile(), rec)
}

func wantAll(t *testing.T, want string, rec *value.Record, sources ...string) {
	t.Helper()
	for _, src := range sources {
		if got, err := eval(t, src, rec); err != nil || got.String() != want {
			t.Errorf("%s = %q, %v; want %q", src, got, err, want)
		}
	}
}

func TestConditionsOnFacts(t *testing.T) {
	wantAll(t, "true", nil,
		`size == "2048"`, `"500" == 500`, `limit < size`, `limit in [500, 600]`, `size > kb(1) and size < mb(0.5)`,
		`size in 1..9999999999`, `1 < count < 4`, `count not in 5..9`, `2049 > size`,
		`modified == "2026-03-01"`, `modified <= "2026-03-01"`, `modified > "2026-02-28"`, `modified in ["1 March 2026"]`,
		`modified < "2026-02-28T23:00:00Z"`, `date == date("2026-03-01")`, `now == now()`, `modified.Year() == 2026`,
		`modified.Month() == 3`, `modified.Weekday().String() == "Sunday"`, `modified.Before(now)`,
		`age > days(30)`, `age > keep`, `age > "36h"`, `now - modified > days(10)`, `modified > now - days(11)`, `age.Hours() == 960`,
		`type == "documents" and type(size) == "int"`, `type(date) == "time.Time"`, `count([1, 2, 3], # > 1) < count`,
		`name == "Café Menu 07"`, `name startsWith "Café"`, `"Café" in name`, `name matches "\bMenu\s\d+$"`, `name matches '\\d'`,
		`lower(name) contains "café"`, `name | lower == "café menu 07"`, `name not contains "x"`, `len(name) == 12`,
		`taken == nil`, `nil != size`, `taken == null`, `(taken ?? modified) == "2026-03-01"`, `not (taken > "2020-01-01")`,
		`exif.Make == "Canon"`, `exif["Make"] == "Canon"`, `file.ext in kinds`, `ext in folders`, `kinds contains "txt"`,
		`on`, `on == true`, `not empty`, `let n = size * 2; n == 4096`, `0.1 + 0.2 == 0.3`, `hasPrefix(ext, "p") && true`,
	)
	wantAll(t, "false", nil,
		`taken == "2026-03-01"`, `taken != "2026-03-01"`, `taken < now`, `taken in [1]`, `taken not in [1]`, `taken not in 1..2`,
		`taken contains "x"`, `taken not matches "x"`, `lower(taken) == ""`, `taken.Year() == 1`, `taken == taken`,
		`modified == "2026-02-28"`, `modified > "2026-03-01"`, `name == 5`, `false and text contains "x"`, `"" in name`, `ext in wanted`,
	)
}

func TestConditionsOnRecords(t *testing.T) {
	wantAll(t, "true", sampleRecord(),
		`level == "ERROR"`, `LEVEL in ["WARNING", "ERROR"]`, `amount > 500`, `amount == 612.5`, `price > qty`, `sum > qty`,
		`type == "refund" and file.type == "documents"`, `name == "Ada"`, `size == 2048`, `line == 12`, `a.b == "dotted"`,
		`record["Unit Price"] > 1234`, `record["unit price"] == 1234.56`, `zip == 742`, `zip != "742"`, `word != 5`,
		`id == 12345678901234567891`, `id != 12345678901234567890`, `user.id > 9007199254740992`,
		`user.roles[1] == "b"`, `user?.name == "ada"`, `tags[-1] == 5`, `"x" in tags`, `5 in tags`, `len(tags) == 3`, `"id" in user`,
		`any(items, .p > 0.1)`, `tags == ["x", "y", "5"]`, `user.absent == nil`, `nothing == nil`, `blank == nil`, `blank == ""`,
		`due < paid`, `due > "2024-04-30"`, `paid - due == days(10)`, `at == "2026-03-01"`, `at > "2026-03-01 09:59"`,
		`env == "prod" and env.HOME == "/home/ada"`, `active and true`, `active == true`, `last > "Ada"`,
	)
	wantAll(t, "false", sampleRecord(),
		`blank > 0`, `blank <= 0`, `blank != 0`, `blank < "2024-01-01"`, `word == 5`, `absent != 1`, `nothing != 1`, `tags[9] == 1`,
		`record["size"] == 2048`, `all(absent, # > 0) == true`,
	)
}

func TestValues(t *testing.T) {
	for src, want := range map[string]string{
		`qty * price`: "59.97", `qty + qty`: "6", `"5" + "5"`: "55", `"1" + 2`: "12", `indexOf("né à", "à")`: "3", `lastIndexOf("ééé", "é")`: "2", `indexOf("é", "x")`: "-1", `0.1 + 0.2`: "0.3", `10 / 3 * 3`: "10", `1 / 3`: "0.333333333333333",
		`-price`: "-19.99", `7 % qty`: "1", `2 ** 70`: "1180591620717411303424", `9 ** 0.5`: "3", `id + 1`: "12345678901234567892",
		`file.ext + file.limit`: "pdf500", `first([date(due)])`: "2024-05-03", `sort(tags)`: `["5","x","y"]`, `name + last`: "AdaByron", `name + " " + qty`: "Ada 3", `string(zip) + qty`: "007423", `"0" + qty`: "03", `"on " + modified`: "on 2026-03-01",
		`blank * 2`: "", `blank + qty`: "", `absent + 1`: "", `upper(absent)`: "", `blank ?? "none"`: "none", `blank ?: "none"`: "none",
		`round(2.675, 2)`: "2.68", `round(-2.5)`: "-3", `floor(-price)`: "-20", `ceil(price)`: "20", `int(price)`: "19", `abs(-qty)`: "3",
		`number(record["Unit Price"])`: "1234.56", `number(zip)`: "742", `number(amount)`: "612.50", `max(qty, sum)`: "10", `min(due, paid)`: "3 May 2024",
		`sum(items, .p)`: "0.3", `mean([1, 2])`: "1.5", `median(3, 1, qty, 10)`: "3", `map(items, .p * 10)`: "[1,2]", `filter(tags, # != "x")`: `["y","5"]`,
		`reduce(1..4, #acc + #)`: "10", `sortBy(items, .p, "desc")[0].p`: "0.2", `keys(folders)`: `["pdf"]`, `first(tags)`: "x", `user.id`: "9007199254740993",
		`join(tags, "+")`: "x+y+5", `split(paid, "-")[0] + 1`: "2025", `file.name[0:4]`: "Café", `last[-1]`: "n", `replace(zip, "0", "")`: "742",
		`{z: qty, a: 1}`: `{"z":"3","a":1}`, `folders[ext] ?? "Other"`: "Papers", `fromJSON('{"a": [1]}').a[0]`: "1", `toJSON(name)`: `"Ada"`,
		`date(due) + days(30)`: "2024-06-02", `date(slashed, "%d/%m/%Y")`: "2024-04-03", `date(slashed, "01/02/2006").Day()`: "4",
		`age / days(1)`: "40", `2 * hours(1.5)`: "3h0m0s", `gb(1)`: "1073741824", `qty > 2 ? "many" : "few"`: "many", `if qty > 5 { 1 } else { 2 }`: "2",
		`link("[a] *b*", "c d/e (1)#?%.md")`: `[\[a\] \*b\*](c%20d/e%20%281%29%23%3F%25.md)`,
		`slug("Ünïcode & Straße's — 2024!")`: "unicode-strasses-2024", `slug("会议 记录 Привет")`: "会议-记录-привет", `slug("🎉")`: "",
		`title("it's a NEW_day 2nd")`: "It's A New_Day 2nd", `"a\tb\d\u00e9"`: "a\tb\\dé",
	} {
		wantAll(t, want, sampleRecord(), src)
	}
}

func TestValuesThatDoNotFitAreErrors(t *testing.T) {
	for src, want := range map[string]string{
		`word > 5`: `"n/a" is not a number`, `odd > 5`: `"1,234" is ambiguous`, `odd == 1234`: "ambiguous", `odd * 2`: "ambiguous",
		`odd > qty`: "ambiguous", `odd + odd`: "ambiguous", `word + qty`: "string(a) + b", `slashed > "2024-01-01"`: `"03/04/2024" is ambiguous`,
		`slashed == modified`: "ambiguous", `word < modified`: "not a date", `qty / (qty - 3)`: "division by zero", `age > 30`: "days(30)",
		`word and true`: "neither true nor false", `tags > 1`: "no order", `any(word, # > 1)`: "not a list", `days(age)`: "divide it by days(1)",
		`qty ** 99999`: "not a number", `name matches "(" + qty`: "missing closing",
	} {
		if _, err := eval(t, src, sampleRecord()); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), src) {
			t.Errorf("%s: got %v, want an error with %q", src, err, want)
		}
	}
}

func TestMistakesAreRefusedWithPlaceAndFix(t *testing.T) {
	for _, c := range []struct{ src, at, want string }{
		{`ext == ".pdf"`, `".pdf"`, `write "pdf"`},
		{`file.ext in ["jpg", "PNG"]`, `"PNG"]`, `write "png"`},
		{`"image" == type`, `"image" == type`, `did you mean "images"`},
		{`type not in ["pdf"]`, `"pdf"]`, "one of images, documents, other"},
		{`age > 30`, `30`, "days(30)"},
		{`now - modified > 7`, `7`, "days(7)"},
		{`modified > now - 7`, `7`, "days(7)"},
		{`modified > 2024`, `2024`, "Year()"},
		{`modified > 2024-01-05`, `2024-01-05`, `"2024-01-05"`},
		{`modified > "03/04/2024"`, `"03/04/2024"`, "2026-03-01"},
		{`size > "10MB"`, `"10MB"`, "mb(10)"},
		{`size > 10MB`, `10MB`, "write mb(10)"},
		{`size > 1.5MB`, `1.5MB`, "write mb(1.5)"},
		{`size > 1.5 GB`, `1.5 GB`, "write gb(1.5)"},
		{`size > 1,000`, `,000`, "no commas"},
		{`age > 30 days`, `30 days`, "write days(30)"},
		{`name == "é\d" and ext = "pdf"`, `= "pdf"`, "write =="},
		{`empty AND on`, `AND on`, "write and"},
		{`NOT empty`, `NOT empty`, "lower case"},
		{`ext <> "a"`, `<> "a"`, "!="},
		{`ext in ("a", "b")`, `("a", "b")`, "square brackets"},
		{`ext in ("docx")`, `"docx")`, "takes a list"},
		{`name startswith "a"`, `startswith "a"`, "startsWith"},
		{`not ext == "a"`, `not ext == "a"`, `not (ext == "a")`},
		{`ext == "a" or "b"`, `"b"`, "write a list"},
		{`1 < szie`, `szie`, "did you mean size?"},
		{`ext == pdf`, `pdf`, `write "pdf"`},
		{`lowr(name) == "a"`, `lowr(name) == "a"`, "did you mean lower?"},
		{`name.lower() == "a"`, `lower() == "a"`, "write lower(name)"},
		{`modified.year == 1`, `modified.year == 1`, "modified.Year()"},
		{`days() > age`, `days() > age`, "takes 1 argument"},
		{`name matches "*.pdf"`, `"*.pdf"`, "not a glob"},
		{`name == “a”`, `“a”`, "curly quote"},
		{`name == "a`, `"a`, "no closing"},
		{`size // 2 == 1`, `// 2 == 1`, "floor"},
		{`size >`, ``, "ends too soon"},
		{`size`, `size`, "not a condition"},
		{`record["a"] == 1`, `record["a"] == 1`, "about a record"},
		{` `, ` `, "empty"},
	} {
		_, err := Condition(c.src, config(false))
		wantMistake(t, err, c.src, c.at, c.want)
	}
	_, err := Condition(`Unit Price > 1`, config(true))
	wantMistake(t, err, `Unit Price > 1`, `Price > 1`, `record["Unit Price"]`)
}

func wantMistake(t *testing.T, err error, src, at, want string) {
	t.Helper()
	mistake, ok := errors.AsType[*Error](err)
	if !ok {
		t.Errorf("%s: got %v, want a mistake", src, err)
	} else if src[mistake.Offset:] != at || !strings.Contains(mistake.Message, want) {
		t.Errorf("%s: got %q at %q, want %q at %q", src, mistake.Message, src[mistake.Offset:], want, at)
	}
}

func mustCompile(t testing.TB, src string, records bool) *Expr {
	t.Helper()
	e, err := Compile(src, config(records))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestFactsAreReadOnlyWhenReached(t *testing.T) {
	var m Machine
	file, e := sampleFile(), mustCompile(t, `ext == "txt" and text contains "x"`, false)
	if holds, err := m.Test(e, file, nil); holds || err != nil || !slices.Equal(file.read, []string{"ext"}) {
		t.Errorf("got %v, %v after reading %v", holds, err, file.read)
	}
	file.values["ext"] = value.OfText("txt")
	if _, err := m.Test(e, file, nil); !errors.Is(err, errUnreadable) {
		t.Errorf("got %v, want the Env's error", err)
	}
	want := []Reading{{Name: "ext", Value: value.OfText("txt")}, {Name: "text", Err: errUnreadable}}
	if got := m.Readings(e, file); !slices.Equal(got, want) {
		t.Errorf("readings: %v", got)
	}
}

func TestARunKnowsWhetherItsFirstColumnWasEnough(t *testing.T) {
	rec := &value.Record{Schema: &value.Schema{Names: []string{"a", "b"}}, Values: []value.Value{value.OfInt(1), value.OfInt(2)}}
	var m Machine
	for src, want := range map[string]bool{
		"a == 0 and b == 2": true, "a == 1 or b == 2": true, "a > 0 and a < 5": true, "file.size > 0 and a == 1": true,
		"a == 1 and b == 2": false, "a == 0 or b == 2": false, "a == 1 and line > 2": false, "a == 0 or absent == nil": false,
		"file.size == 0 and a == 1 or b == 2": false,
	} {
		if _, err := m.Test(mustCompile(t, src, true), sampleFile(), rec); err != nil || m.NeededFirstColumnOnly() != want {
			t.Errorf("%s: got %v, %v", src, !want, err)
		}
	}
}

func TestNamesOfAnExpression(t *testing.T) {
	names := func(vars []*Var) (all []string) {
		for _, v := range vars {
			all = append(all, v.Name)
		}
		return all
	}
	e := mustCompile(t, `size > line ? file.name + user.id : record["Unit Price"] ?? ext`, true)
	for _, c := range [][2][]string{
		{names(e.Vars()), {"size", "file.name", "ext"}},
		{names(e.Sources()), {"file.name", "ext"}},
		{e.Columns(), {"size", "line", "user.id", "Unit Price", "ext"}},
		{e.Unknown(), {"user.id", "Unit Price"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if _, bare := e.Bare(); bare {
		t.Error("a choice is not a bare name")
	}
	if name, _ := mustCompile(t, ` exif.Make `, false).Bare(); name != "exif.Make" {
		t.Errorf("bare name: %q", name)
	}
}

func TestOneMachineServesManySchemas(t *testing.T) {
	var m Machine
	e := mustCompile(t, `qty + 1`, true)
	for i := range 3 * maxBindings {
		rec := &value.Record{Schema: &value.Schema{Names: make([]string, 5)}, Values: make([]value.Value, 5)}
		rec.Schema.Names[i%5], rec.Values[i%5] = "qty", value.OfInt(int64(i))
		if got, err := m.Eval(e, nil, rec); err != nil || got != value.OfInt(int64(i+1)) || len(m.bindings) > maxBindings {
			t.Fatalf("record %d: %v, %v, with %d bindings", i, got, err, len(m.bindings))
		}
	}
}

func hotConditions() []string {
	return []string{`level == "ERROR"`, `level == "INFO"`, `amount > 500`, `level in ["WARNING", "FATAL"] or price < qty`, `at >= "2026-03-01"`}
}

func TestCommonConditionsDoNotAllocate(t *testing.T) {
	var m Machine
	rec := sampleRecord()
	for _, src := range hotConditions() {
		e := mustCompile(t, src, true)
		if n := testing.AllocsPerRun(20, func() { _, _ = m.Test(e, nil, rec) }); n != 0 {
			t.Errorf("%s allocates %v times", src, n)
		}
	}
}

func BenchmarkEval(b *testing.B) {
	var m Machine
	rec := sampleRecord()
	for _, src := range append(hotConditions(), `level`, `qty * price`, `paid > "2024-01-01"`, `lower(level) contains "x"`) {
		e := mustCompile(b, src, true)
		b.Run(src, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = m.Eval(e, nil, rec)
			}
		})
	}
}
