package lang

import (
	"slices"
	"strings"
	"testing"

	"filemill/rules/value"
)

type rows struct {
	schema *value.Schema
	varies bool
	cells  [][]value.Value
}

func (r rows) Row(key value.Value) *value.Record {
	for _, cells := range r.cells {
		if cells[0].String() == key.String() {
			return &value.Record{Schema: r.schema, Values: cells}
		}
	}
	return nil
}

func (r rows) Columns() *value.Schema {
	if r.varies {
		return nil
	}
	return r.schema
}

func sampleTables() map[string]Table {
	text := value.OfText
	return map[string]Table{
		"customers": rows{schema: &value.Schema{Names: []string{"id", "Region", "Unit Price", "user", "since"}}, cells: [][]value.Value{
			{text("Byron"), text("EU"), value.OfNumber("1.50"), value.OfJSON(`{"id":7,"roles":["a","b"]}`), value.OfDate(sampleNow())},
			{text("a.b"), text("US"), value.OfNull(), value.OfNull(), value.OfNull()},
		}},
		"rates": rows{schema: &value.Schema{Names: []string{"key", "value"}}, varies: true, cells: [][]value.Value{
			{text("EU"), value.OfNumber("1.1")}, {text("pdf"), value.OfJSON(`["x","y"]`)},
		}},
	}
}

func TestLookups(t *testing.T) {
	rec := sampleRecord()
	rec.Schema.Names, rec.Values = append(rec.Schema.Names, "customers"), append(rec.Values, value.OfText("own"))
	for want, sources := range map[string][]string{
		"EU":   {`customers[last].region`, `customers[last]?.REGION`, `customers[last]["reg" + "ion"]`, `customers[last][lower(last) == "" ? "id" : "region"]`},
		"US":   {`customers["a.b"].region`, `customers[word].region ?? "US"`},
		"1.50": {`customers[last]["Unit Price"]`},
		"7":    {`customers[last].user.id`, `let customers = {a: 7}; customers["a"]`},
		"b":    {`customers[last].user.roles[-1]`},
		"2026": {`customers[last].since.Year()`},
		"3.3":  {`rates[customers[last].region] * qty`, `rates["EU"].value * 3`},
		"y":    {`rates[ext][1]`},
		"own":  {`record["customers"]`},
		"":     {`customers[word]`, `customers[blank].region`, `customers[absent].region`, `rates["EU"].other`, `rates[word][0]`},
		"true": {
			`last in customers`, `word not in customers`, `blank not in customers`, `customers[last] != nil`, `customers[word] == nil`,
			`type(customers[last]["Unit Price"]) == "float"`, `any(["x", "EU"], # in rates)`,
		},
		"false": {`word in customers`, `last not in customers`, `absent in customers`, `absent not in customers`},

		`{"id":"a.b","Region":"US","Unit Price":null,"user":null,"since":null}`: {`customers["a.b"]`},
	} {
		wantAll(t, want, rec, sources...)
	}
	wantAll(t, "US", nil, `customers["a.b"].region`)
}

func TestLookupsThatFail(t *testing.T) {
	for src, want := range map[string]string{
		`{customers[word].region}`:         `the table customers has no key "n/a"`,
		`{customers[absent].region}`:       `absent has no value`,
		`{customers["a.b"].since}`:         `customers["a.b"].since has no value`,
		`{customers[last].regoin}`:         `the table customers has no column "regoin": did you mean "Region"?`,
		`{customers[word].colour ?? "no"}`: `it has id, Region`,
	} {
		if _, err := render(src, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", src, err, want)
		}
	}
	for _, c := range []struct{ src, at, want string }{
		{`customers.region`, `customers.region`, `write customers[key].region`},
		{`len(customers)`, `customers)`, `key in customers`},
		{`customers contains last`, `customers contains last`, `record["customers"]`},
	} {
		_, err := Compile(c.src, config(true))
		wantMistake(t, err, c.src, c.at, c.want)
	}
}

func TestATableIsReadAtEachRun(t *testing.T) {
	var m Machine
	e := mustCompile(t, `rates["EU"]`, false)
	before, _ := m.Eval(e, nil, nil)
	e.Vars()[0].Table = rows{}
	if after, err := m.Eval(e, nil, nil); before.String() != "1.1" || !after.IsMissing() || err != nil {
		t.Errorf("got %v, then %v, %v", before, after, err)
	}
}

func TestAKeyIsNoSource(t *testing.T) {
	e := mustCompile(t, `customers[file.name].region`, true)
	if vars, sources := e.Vars(), e.Sources(); len(vars) != 2 || len(sources) != 1 || sources[0].Name != "customers" || e.Columns() != nil {
		t.Errorf("vars %v, sources %v, columns %v", vars, sources, e.Columns())
	}
	if got := new(Machine).Readings(e, sampleFile()); len(got) != 1 {
		t.Errorf("readings: %v", got)
	}
}

func TestHides(t *testing.T) {
	c := config(true)
	c.Hides = func(v *Var) bool { return v.Name == "type" }
	for _, want := range []struct {
		src, value string
		columns    []string
	}{
		{`name[0:3] + ext`, "Cafpdf", nil},
		{`type`, "refund", []string{"type"}},
		{`file.type`, "documents", nil},
		{`record["name"] + last`, "AdaByron", []string{"name", "last"}},
		{`name[0:3] + record["name"]`, "CafAda", []string{"name"}},
	} {
		e, err := Compile(want.src, c)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := new(Machine).Eval(e, sampleFile(), sampleRecord()); err != nil || got.String() != want.value || !slices.Equal(e.Columns(), want.columns) {
			t.Errorf("%s = %q, %v, with columns %q", want.src, got, err, e.Columns())
		}
	}
}
