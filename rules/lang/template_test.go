package lang

import (
	"errors"
	"math/rand/v2"
	"testing"
)

func render(src string, records bool) (string, error) {
	template, err := ParseTemplate(src, config(records))
	if err != nil {
		return "", err
	}
	if records {
		return new(Machine).Render(template, sampleFile(), sampleRecord())
	}
	return new(Machine).Render(template, sampleFile(), nil)
}

func TestTemplates(t *testing.T) {
	for src, want := range map[string]string{
		``: "", `plain, 100% at $5`: "plain, 100% at $5", `{date}_{seq:03d}_{name}`: "2026-03-01_007_Ada", `{ date : %Y/%m }`: "2026/03",
		`{modified:%H:%M:%S %z}`: "00:30:00 +0200", `{date:%b '%y}-{date:%-d'}`: "Mar '26-1'", `{taken ?? modified:%Y}`: "2026", `{due:%F}`: "2024-05-03",
		`{at}|{at:%F %T}`: "Mar  1 10:00:00|2026-03-01 10:00:00", `{amount}|{amount:.0f}|{amount:,.3f}|{qty * price:8.1f}`: "612.50|613|612.500|    60.0",
		`{-qty:04d}|{qty:+d}|{zip:d}|{seq:03}|{id:,d}|{-0.001:.2f}|{1.005:.2f}`: "-003|+3|742|007|12,345,678,901,234,567,891|0.00|1.01",
		`{qty > 2 ? "a:b" : "}"}`: "a:b", `{qty > 2 ? 1 : 2:02d}`: "01", `{last[1:3]}`: "yr", `{ {a: 1}.a }`: "1", `[{blank}]`: "[]", `{tags}`: `["x","y","5"]`,
		`{"B2":02d}|{nothing ?? "none":.2f}|{nothing ?? "7":02d}|{nothing ?? "":02d}|{qty ?? "none":02d}|{taken ?? "undated":%Y/%m}`: "B2|none|07||03|undated",
		`{{seq:03d}}`: "007", `{{ name }}`: "Ada", `${name}-${{ name }}`: "Ada-Ada", `{name|lower}`: "ada", `{{ name | upper | replace("A", "o") }}`: "oDo",
		`$${price}`: "$19.99", `{"{"}{name}{"}"}`: "{Ada}", `{{{name}}}`: "{Ada}", `{{"n": {qty}}}`: `{"n": 3}`, `{{n: {qty}}}`: `{n: 3}`, `out\{name}`: `out\Ada`,
	} {
		if got, err := render(src, true); err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", src, got, err, want)
		}
	}
}

func TestTemplateMistakes(t *testing.T) {
	for _, c := range []struct{ src, at, want string }{
		{`é_{ naem }`, `naem }`, "did you mean name?"},
		{`{{naem}}`, `naem}}`, "did you mean name?"},
		{`{year}`, `year}`, "{date:%Y}"},
		{`${HOME}/x`, `HOME}/x`, "env.HOME"},
		{`$HOME/x`, `$HOME/x`, "{env.HOME}"},
		{`%USERPROFILE%/x`, `%USERPROFILE%/x`, "{env.USERPROFILE}"},
		{`a_$name`, `$name`, "{name}"},
		{`$date_$name`, `$date_$name`, "{date}"},
		{`{name}/%Y-%m`, `%Y-%m`, "{date:%Y}"},
		{`img_%03d`, `%03d`, "{seq:03d}"},
		{`a{name`, `{name`, "never closed"},
		{`{{name}`, `{{name}`, "never closed"},
		{`name}`, `}`, "closes no placeholder"},
		{`a{}`, `}`, "empty"},
		{`{{.Name}}`, `.Name}}`, "write {name}"},
		{`{"n": {size}}`, `{"n": {size}}`, "{{ and }}"},
		{`{date:YYYY-MM-DD}`, `YYYY-MM-DD}`, "write %Y-%m-%d"},
		{`{date:2006-01-02}`, `2006-01-02}`, "write %Y-%m-%d"},
		{`{date:%Q}`, `%Q}`, "strftime does not know"},
		{`{date:03d}`, `03d}`, "format for numbers"},
		{`{size:%Y}`, `%Y}`, "format for dates"},
		{`{age:.1f}`, `.1f}`, "days(1)"},
		{`{seq:%03d}`, `%03d}`, "without %: 03d"},
		{`{seq:000}`, `000}`, "write 03d"},
		{`{seq:3}`, `3}`, "write 03d"},
		{`{seq:099999999999999999999d}`, `099999999999999999999d}`, "unknown format"},
		{`{name:lower}`, `lower}`, "is a function"},
		{`{name|lowr}`, `lowr}`, "did you mean lower?"},
		{`{name|default("x")}`, `default("x")}`, "??"},
		{`{name.upper()}`, `upper()}`, "upper(name)"},
	} {
		_, err := render(c.src, false)
		wantMistake(t, err, c.src, c.at, c.want)
	}
}

func TestPlaceholdersWithNoValue(t *testing.T) {
	for src, want := range map[string]string{
		`a{taken:%Y}`: "taken", `{name + lower(user.email)}`: "user.email", `{blank:.2f}`: "blank", `{nothing}`: "nothing", `{slug("!")}`: `slug("!")`,
		`{(taken ?? name) + absent}`: "absent",
	} {
		_, err := render(src, true)
		if missing, ok := errors.AsType[*MissingError](err); !ok || missing.Name != want {
			t.Errorf("%s: got %v, want %s missing", src, err, want)
		}
	}
	if _, err := render(`{lower(text)}`, false); !errors.Is(err, errUnreadable) {
		t.Errorf("got %v, want the Env's error", err)
	}
	for _, src := range []string{`{price:03d}`, `{word:.2f}`, `{slashed:%Y}`, `{odd:d}`} {
		if got, err := render(src, true); err == nil {
			t.Errorf("%s = %q, want an error", src, got)
		}
	}
}

func checkIdempotent(t *testing.T, text string) {
	t.Helper()
	if once := slug(text); slug(once) != once {
		t.Fatalf("slug(%+q) = %+q, then %+q", text, once, slug(once))
	}
	if once := title(text); title(once) != once {
		t.Fatalf("title(%+q) = %+q, then %+q", text, once, title(once))
	}
}

// A rename to {slug(name)} must find nothing to do on its second run.
func TestSlugAndTitleAreIdempotent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for r := rune(0); r < 0x3400; r++ {
		checkIdempotent(t, string([]rune{r, r, ' ', r, '\'', random.Int32N(0x2200), 0x301, r}))
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		`${{a|lower:03d}}`, `{qty > 1 ? "\d" : date(due) + days(1):%Y}`, `{let x = tags; map(x, #[0:1]) ?? 1..3}`, `{a not in [1] = 10MB}`,
		`{customers[last].user.id ?? rates[ext][0]}`, `{qty not in customers ? customers["a.b"][word] : sum(tags)}`,
		`round(sum(price * qty) / count( ), 2)`, `let n = percentile(qty, 95); rates[region] + avg(qty) * n`,
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, src string, records bool) {
		_, rendering := render(src, records)
		_, totalling := total(src)
		for _, err := range []error{rendering, totalling} {
			if mistake, ok := errors.AsType[*Error](err); ok && (mistake.Offset < 0 || mistake.Offset > len(src) || mistake.Message == "") {
				t.Fatalf("%q at %d", mistake.Message, mistake.Offset)
			}
		}
	})
}
