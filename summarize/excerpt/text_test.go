package excerpt

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"filemill/rules/records/codec"
)

func ofText(t testing.TB, text string, o Options) *Excerpt {
	t.Helper()
	e, err := OfText(t.Context(), strings.NewReader(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func open(t testing.TB, name, text string) *codec.File {
	t.Helper()
	file, err := codec.Open(t.Context(), codec.Input{Name: name, Size: int64(len(text)),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}, codec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func holds(t *testing.T, e *Excerpt, budget int, wants ...string) {
	t.Helper()
	if n := utf8.RuneCountInString(e.Text); n > budget {
		t.Errorf("%d characters, over %d", n, budget)
	}
	for _, want := range wants {
		if !strings.Contains(e.Text, want) {
			t.Errorf("%q is not in:\n%s", want, e.Text)
		}
	}
}

func TestCleaning(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		kind             Kind
	}{
		{"wrapped", "The council met on Monday and talked for three hours about\nthe bridge.  It   stays shut.\r\nRoads\rRails",
			"The council met on Monday and talked for three hours about the bridge. It stays shut.\nRoads\nRails", Prose},
		{"markdown", "# Plan\n\n[![ci](a.svg)](b)\n## Empty\n## Steps\n- **Buy** [paint](https://example.org)<br>\n- a < b\n\n---\n|a|b|\n|-|-|\n```sh\n# not a heading\n```",
			"# Plan\n# Empty\n# Steps\n- Buy paint\n- a < b\n|a|b|\n# not a heading", Prose},
		{"furniture", "Total\n42\nPage 3 of 9\n\x1b[31mRed\x1b[0m\x00\n" + strings.Repeat("QUJD", 19) + "\nSee https://example.org/a/very/long/path?with=a&query now",
			"Total\n42\nRed\nSee example.org now", Prose},
		{"subtitles", "1\n00:00:01,000 --> 00:00:02,000\n<i>We sail</i> at\n\n2\n00:00:02,000 --> 00:00:03,000\ndawn, uh, sharp. [music]\n",
			"We sail at dawn, sharp.", Transcript},
		{"voices", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>Um, we sail\n\n00:02.000 --> 00:03.000\n<v Ada>at dawn.\n\n00:03.000 --> 00:04.000\n<v Bo>Good.",
			"Ada: we sail at dawn.\nBo: Good.", Transcript},
		{"turns", strings.Repeat("[10:01] Ada: Yes.\nBo: No.\n", 3), strings.TrimSpace(strings.Repeat("Ada: Yes.\nBo: No.\n", 3)), Transcript},
		{"speech", "Ada: Okay , so I I think we could , we could {vocalsound} um ship th the 10 10 boxes to Bora Bora , you know , and it 's kind of late .\nBo: Do you know what kind of box ?",
			"Ada: so I think we could ship the 10 10 boxes to Bora Bora, and it's late.\nBo: Do you know what kind of box?", Prose},
		{"verbatim", "Ada: The L_C_D_s and the T_V_ need a hi- high - end chip , wh I wonder why , and it 's it 's 5 m more than ten k kilos .",
			"Ada: The LCDs and the TV need a high-end chip, I wonder why, and it's 5 m more than ten k kilos.", Prose},
		{"false starts", "Ada: We pay if the {disfmarker} if you know how it is not {disfmarker} it is late .",
			"Ada: We pay if you know how it is not it is late.", Prose},
		{"typed", "Ada: we take plan b because X_Y is pre- and post-paid - it can can't ?", "Ada: we take plan b because X_Y is pre- and post-paid - it can can't?", Prose},
		{"interrupted", strings.Repeat("Ada: Yes.\nBo: No.\n", 3) + "Ada: We should not\nBo: Mm-hmm.\nAda: use rubber.",
			strings.Repeat("Ada: Yes.\nBo: No.\n", 3) + "Ada: We should not use rubber.", Transcript},
		{"titles", "Ada: Order.\n" + strings.Repeat("Right Hon. Cy Young (Minister): Uh, no.\n", 5),
			"Ada: Order." + strings.Repeat("\nRight Hon. Cy Young (Minister): no.", 5), Transcript},
		{"form", "Backup: OK, nightly\nUnit: mm", "Backup: OK, nightly\nUnit: mm", Prose},
		{"german", "Hinweis: Wir ziehen um, um 9 Uhr.", "Hinweis: Wir ziehen um, um 9 Uhr.", Prose},
	} {
		if e := ofText(t, c.text, Options{Budget: 3000}); e.Text != c.want || e.Kind != c.kind || e.Truncated {
			t.Errorf("%s: got %s %q, want %q", c.name, e.Kind, e.Text, c.want)
		}
	}
}

func TestNoText(t *testing.T) {
	for _, text := range []string{"", " \n\t\n", "-----\n***\n", "![](a.png)"} {
		if _, err := OfText(t.Context(), strings.NewReader(text), Options{Budget: 100}); !errors.Is(err, ErrEmpty) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// smallTalk returns n sentences that all say much the same.
func smallTalk(n int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("weather coffee parking lunch slides printer weekend traffic holiday chairs window garden")
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "We talked about the %s and the %s, as in round %d.\n", words[random.IntN(len(words))], words[random.IntN(len(words))], i%50)
	}
	return b.String()
}

func TestTheWholeTextIsSeen(t *testing.T) {
	for _, n := range []int{300, 20_000} { // The second outgrows the pool.
		text := smallTalk(n) + "# Budget\nDr. Okoro decided to sell the Lisbon warehouse.\n# Other\n" + smallTalk(n) + "Zanele: Yes. I will audit the payroll in June.\n"
		e := ofText(t, text, Options{Budget: 600})
		holds(t, e, 600, "# Budget\nDr. Okoro decided to sell the Lisbon warehouse.", "Zanele: I will audit the payroll in June.")
		if !e.Truncated || e.Read != int64(len(text)) {
			t.Errorf("truncated %t, read %d of %d", e.Truncated, e.Read, len(text))
		}
	}
}

func TestChinese(t *testing.T) {
	filler := strings.Repeat("大家聊了天气和午饭。有人说停车很难！", 3000) // one line, longer than maxLine
	e := ofText(t, filler+"董事会决定在五月关闭杭州工厂。"+filler, Options{Budget: 100})
	holds(t, e, 100, "董事会决定在五月关闭杭州工厂。")
	if strings.Count(e.Text, "大家聊了天气和午饭") != 1 || strings.ContainsRune(e.Text, utf8.RuneError) {
		t.Errorf("got %q", e.Text)
	}
}

func TestMail(t *testing.T) {
	mail := "From: ada@example.org\nSubject: Re: Roof\n\nThe roofer comes on Tuesday.\n-- \nAda, Head of Gutters\n\nOn Monday, Bo wrote:\n> When does he come?\n"
	e, err := OfMail(t.Context(), open(t, "a.eml", mail), Options{Budget: 3000})
	if err != nil {
		t.Fatal(err)
	}
	holds(t, e, 3000, "From: ada@example.org", "Subject: Re: Roof", "\nThe roofer comes on Tuesday.\n> When does he come?")
}

func TestWholeKeepsEverything(t *testing.T) {
	text := smallTalk(100)
	e := ofText(t, text, Options{Budget: 500, Whole: true})
	if got := strings.Join(e.Parts, "\n") + "\n"; got != text || len(e.Parts) > 13 {
		t.Errorf("%d parts:\n%s", len(e.Parts), got)
	}
	if _, err := OfText(t.Context(), strings.NewReader(smallTalk(2000)), Options{Budget: 60, Whole: true}); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestSumIsOfTheWholeTextOnly(t *testing.T) {
	text := smallTalk(100)
	sum := ofText(t, text, Options{Budget: 100}).Sum
	if ofText(t, strings.ReplaceAll(text, "\n", "\r\n"), Options{Budget: 900}).Sum != sum || ofText(t, text+smallTalk(1), Options{Budget: 100}).Sum == sum {
		t.Error("the sum should follow the text, and neither its line ends nor the options")
	}
}

func TestTable(t *testing.T) {
	var b strings.Builder
	b.WriteString("order_id,day,state,amount,zip,mixed,note\n")
	for i := range 1000 {
		state, note := "paid", "ok"
		if i == 517 {
			state, note = "disputed", "customer reports a stolen card"
		}
		fmt.Fprintf(&b, "%d,day %d,%s,%d.25,0%d,%s,%s\n", i, i, state, i%10, i%7, []string{"500", "1.250"}[i%2], note)
	}
	e, err := OfTable(t.Context(), open(t, "a.csv", b.String()), Options{Budget: 1200})
	if err != nil {
		t.Fatal(err)
	}
	holds(t, e, 1200, "1000 rows", "amount: total 4750.00, lowest 0.25, highest 9.25, mean 4.75",
		"state: paid (999 rows), disputed (1 row)", "day: first day 0, last day 999", "customer reports a stolen card")
	if strings.Count(e.Text, "total") != 1 || !e.Truncated {
		t.Errorf("only amount has a total that is sure:\n%s", e.Text)
	}
}

func TestColumnsOfTimes(t *testing.T) {
	e, err := OfTable(t.Context(), open(t, "a.csv", "created_at,day,bytes\n1772420500,3 May 2026,1772420500\n1772420400,1 April 2026,1\n"), Options{Budget: 3000})
	if err != nil {
		t.Fatal(err)
	}
	holds(t, e, 3000, "created_at: from 2026-03-02 03:00:00 UTC to 2026-03-02 03:01:40 UTC", "day: from 1 April 2026 to 3 May 2026", "bytes: total 1772420501")
}

func TestTotalsAsPeopleWriteNumbers(t *testing.T) {
	for cells, want := range map[string]string{
		"1.234,50|0,25":                                    "total 1234.75",
		"1,234.50|€ 0.25":                                  "total 1234.75",
		strings.Repeat("2|", 10) + "n/a":                   "total 20, lowest 2, highest 2, mean 2.0, without 1 cell that is no number",
		"9000000000000.00" + strings.Repeat("|0.01", 1000): "total 9000000000010.00",
		"9007199254740993|9007199254740995":                "first 9007199254740993, last 9007199254740995",
		"1.234|500":                                        "first 1.234, last 500",
	} {
		e, err := OfTable(t.Context(), open(t, "a.csv", "item;cost\nx;"+strings.ReplaceAll(cells, "|", "\nx;")+"\n"), Options{Budget: 3000})
		if err != nil {
			t.Fatal(err)
		}
		holds(t, e, 3000, "cost: "+want)
	}
}

func FuzzText(f *testing.F) {
	f.Add("# A\n[10:01] Ada: um, yes. No.\r\n> 你好。\n-- \nx\n```", 60)
	f.Add(smallTalk(5), 50)
	f.Add(meeting(8)+"Bo: If th the L_C_D_ {disfmarker} the high - end one , and we do n't .", 20)
	f.Fuzz(func(t *testing.T, text string, budget int) {
		o := Options{Budget: 50 + budget&1023, Whole: true}
		e, err := OfText(t.Context(), strings.NewReader(text), o)
		if err != nil {
			return
		}
		for _, part := range append(e.Parts, e.Text) {
			if part == "" || utf8.RuneCountInString(part) > o.Budget || !utf8.ValidString(part) {
				t.Fatalf("budget %d: %q", o.Budget, part)
			}
		}
		if again, _ := OfText(t.Context(), iotest.OneByteReader(strings.NewReader(text)), o); again.Text != e.Text || again.Sum != e.Sum || len(e.Gist) == 0 {
			t.Fatalf("%+v, then %+v", e, again)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := smallTalk(200_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		ofText(b, text, Options{Budget: 3000})
	}
}
