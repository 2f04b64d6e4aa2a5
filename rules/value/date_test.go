package value

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestDatesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"2024-05-03", "2024/5/3", "2024.05.03", "20240503", "3 May 2024", "03-MAY-24", "3May2024", "May 3rd, 2024", "Friday, the 3rd of May, 2024",
		"Fri May 3 '24", "3. Mai 2024", "Freitag, den 3. Mai 2024", "vendredi 3 mai 2024", "3 de mayo de 2024", "3 maggio 2024", "sexta-feira, 3 de maio de 2024",
		"3 mei 2024", "2024年5月3日", "２０２４年０５月０３日 星期五", "2024년 5월 3일", "03.05.2024", "3. 5. 2024", "03.05.24", "3\u00a0May\u00a02024", "2024-May-03",
		"2024-05-03T23:30:00-08:00", "2024-05-03T00:30:00+14:00",
	} {
		wantRead(t, "date", nil, map[string]string{text: "2024-05-03"})
	}
	wantRead(t, "date", nil, map[string]string{
		"1er février 2024": "2024-02-01", "1 fe\u0301vr. 2024": "2024-02-01", "15 aout 2024": "2024-08-15", "7. MÄRZ 2014": "2014-03-07", "mar. 7 mai 2024": "2024-05-07", "Sept. 9, 1999": "1999-09-09",
		"13/04/2024": "2024-04-13", "04/13/2024": "2024-04-13", "04/04/2024": "2024-04-04", "25/12/23": "2023-12-25", "29 Feb 2024": "2024-02-29", "1º de março de 2024": "2024-03-01",
	})
	wantRefused(t, "date", nil, "not a day in the calendar", "31 February 2024", "2023-02-29", "2024-13-01", "13/13/2024", "0000:00:00 00:00:00", "31/04/2024")
	wantRefused(t, "date", nil, "not a date", "soon", "May 2024", "3 May", "45415", "3 May 2024 or later", "2024-05-03 25:00", "2024-05-03 7", "3 May June 2024", "10:30")
	wantRefused(t, "date", nil, "ambiguous", "03-04-2024", "3/4/24")
	wantRefused(t, "date", nil, `"date:%y-%m-%d" if the year is`, "24-03-15")
	wantRefused(t, "date", nil, `"date:%d/%m/%Y" if the day is first`, "03/04/2024")
	wantRefused(t, "datetime", nil, `"date:%m/%d/%y %I:%M %p"`, "3/4/24 1:05 PM")
}

func TestTimesOfDay(t *testing.T) {
	wantRead(t, "datetime", nil, map[string]string{
		"2024-05-03": "2024-05-03T00:00:00Z", "2024-05-03T14:05:06.25+05:30": "2024-05-03T14:05:06.25+05:30", "2024-05-03T14:05-05:00": "2024-05-03T14:05:00-05:00",
		"Fri, 3 May 2024 14:05:06 +0200 (CEST)": "2024-05-03T14:05:06+02:00", "Fri, 03 May 24 14:05 EDT": "2024-05-03T14:05:00-04:00",
		"May 3, 2024 at 2:05 p.m.": "2024-05-03T14:05:00Z", "3 May 2024 12:05 AM": "2024-05-03T00:05:00Z", "3 May 2024, 12pm": "2024-05-03T12:00:00Z",
		"2:05 PM, May 3, 2024": "2024-05-03T14:05:00Z", "am 3. Mai 2024 um 12:05 Uhr": "2024-05-03T12:05:00Z", "3 mai 2024 à 14h05": "2024-05-03T14:05:00Z",
		"2024年5月3日 下午2点05分06秒": "2024-05-03T14:05:06Z", "2024年5月3日 晚上8:00": "2024-05-03T20:00:00Z", "20240503T140506Z": "2024-05-03T14:05:06Z",
		"20240503_140506": "2024-05-03T14:05:06Z", "2024:05:03 14:05:06": "2024-05-03T14:05:06Z", "2024-05-03 at 14.05.06": "2024-05-03T14:05:06Z",
		"2024-05-03 14:05 GMT+2": "2024-05-03T14:05:00+02:00", "1714745106": "2024-05-03T14:05:06Z",
	})
}

func TestStatedLayouts(t *testing.T) {
	wantRead(t, "date:%d/%m/%Y", nil, map[string]string{"03/04/2024": "2024-04-03", "1/3/2024": "2024-03-01"})
	wantRead(t, "date:%m/%d/%y %I:%M %p", nil, map[string]string{"3/1/24 1:05 PM": "2024-03-01T13:05:00Z"})
	wantRefused(t, "date:%d/%m/%Y", nil, "calendar", "31/02/2024", "30/02/2023", "31/04/2024")
	wantRefused(t, "date:%d/%m/%Y", nil, "layout", "2024-04-03")
}

func TestHabitsSettleDates(t *testing.T) {
	var dayFirst, monthFirst Habits
	dayFirst.ObserveText("Issued 03/04/2024, due 17/04/2024.")
	monthFirst.Observe(TypeOf(Date), "04/17/2024")
	wantRead(t, "date", &dayFirst, map[string]string{"03/04/2024": "2024-04-03"})
	wantRead(t, "date", &monthFirst, map[string]string{"03/04/2024": "2024-03-04", "03.04.2024": "2024-03-04"})
	dayFirst.Merge(monthFirst)
	wantRefused(t, "date", &dayFirst, "both ways", "03/04/2024", "03.04.2024")
}

func TestZones(t *testing.T) {
	for _, c := range [][4]string{
		{"Europe/Berlin", "datetime", "2024-07-01 10:00", "2024-07-01T10:00:00+02:00"},
		{"Asia/Shanghai", "datetime", "Mon Jul 1 10:00:00 CST 2024", "2024-07-01T10:00:00+08:00"},
		{"America/Santiago", "date", "2024-09-08", "2024-09-08"}, // a day with no midnight
	} {
		zone, err := time.LoadLocation(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := mustType(t, c[1]).Read(OfText(c[2]), nil, zone); err != nil || got.String() != c[3] {
			t.Errorf("%q: got %q, %v", c, got, err)
		}
	}
}

func TestStamps(t *testing.T) {
	modified := time.Date(2026, 3, 20, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		text  string
		order Order
		want  string
	}{
		{"2021-10-18 18:01:47,978", Unsettled, "2021-10-18T18:01:47.978Z"},
		{"2021-10-18T18:01:47.123456789-0700", Unsettled, "2021-10-18T18:01:47.123456789-07:00"},
		{"2021-10-18 18:01:47 +0000 UTC", Unsettled, "2021-10-18T18:01:47Z"},
		{"17/06/09 20:10:40", YearFirst, "2017-06-09T20:10:40Z"},
		{"17/06/09 20:10:40", Unsettled, ""},
		{"03/04/2024 1:02:03 PM", MonthFirst, "2024-03-04T13:02:03Z"},
		{"081109 203615", Unsettled, "2008-11-09T20:36:15Z"},
		{"Jun 14 15:16:01", Unsettled, "2025-06-14T15:16:01Z"},
		{"Mar  4 15:16:01", Unsettled, "2026-03-04T15:16:01Z"},
		{"Feb 29 00:00:00", Unsettled, "2024-02-29T00:00:00Z"},
		{"Sun Dec 04 04:47:44 2005", Unsettled, "2005-12-04T04:47:44Z"},
		{"Sun Dec 04 04:47:44.120 -0500 2005", Unsettled, "2005-12-04T04:47:44.12-05:00"},
		{"[10/Oct/2000:13:55:36 -0700]", Unsettled, "2000-10-10T13:55:36-07:00"},
		{"03-17 16:13:38.811", Unsettled, "2026-03-17T16:13:38.811Z"},
		{"03.02 16:13:38", DayFirst, "2026-02-03T16:13:38Z"},
		{"0102 15:04:05.000", Unsettled, "2026-01-02T15:04:05Z"},
		{"2005-06-03-15.42.50.675872", Unsettled, "2005-06-03T15:42:50.675872Z"},
		{"20171223-22:15:29:606", Unsettled, "2017-12-23T22:15:29.606Z"},
		{"20171223-22:5:9:6", Unsettled, "2017-12-23T22:05:09.006Z"},
		{"20171223221529", Unsettled, "2017-12-23T22:15:29Z"},
		{"1700000000.5", Unsettled, "2023-11-14T22:13:20.5Z"},
		{"1700000000123", Unsettled, "2023-11-14T22:13:20.123Z"},
		{"15:04:05", Unsettled, ""},
	} {
		v, got := OfStamp(c.text, c.order, modified), ""
		if at, ok := v.Time(nil); ok {
			got = at.Format(time.RFC3339Nano)
		}
		if got != c.want || v.String() != c.text {
			t.Errorf("%q = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestEveryLayoutGivesItsTimeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		want := time.Unix(random.Int64N(4e9), 0).In(time.FixedZone("", (random.IntN(49)-24)*1800))
		for _, layout := range []string{time.RFC3339, time.RFC1123Z, time.RubyDate, "January 2, 2006 3:04:05 PM -07:00", "02.01.2006 15:04:05 -0700"} {
			if got, ok := OfText(want.Format(layout)).Time(nil); !ok || !got.Equal(want) {
				t.Fatalf("%s = %v, %v", want.Format(layout), got, ok)
			}
		}
	}
}

func TestFindDates(t *testing.T) {
	for text, want := range map[string]string{
		"Issued: 3 May 2024. Due June 2nd, 2024 (or 03/07/2024)": "3 May 2024|June 2nd, 2024|03/07/2024",
		"Berlin, 7. Mai 2014; el 3 de mayo de 2024; 03-MAY-24":   "7. Mai 2014|3 de mayo de 2024|03-MAY-24",
		"开票日期：2024年5月3日，到期2024-06-01T10:00":                      "2024年5月3日|2024-06-01",
		"IMG-20240105-WA0002":                                              "20240105",
		"scan_2024-01-05_001":                                              "2024-01-05",
		"Order 20240105 of 5 items 2024, on 1.2.2024":                      "1.2.2024",
		"v1.2.24, 10.10.10.10, 01.12.11.45.67, 2024-13-01, 120240105, May": "",
	} {
		if got := strings.Join(FindDates(text), "|"); got != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"Fri, 3 May 2024 2:05 p.m. +02:00", "2024年5月3日10时", "03/04/24 1:02", "0102 15:04:05.000", "20240503140506"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		OfStamp(text, Unsettled, time.Unix(1e9, 0)).Time(nil)
		new(Habits).ObserveText(text)
		if v, err := TypeOf(Date).Read(OfText(text), nil, nil); err == nil {
			if again, err := TypeOf(Date).Read(OfText(v.String()), nil, nil); err != nil || again != v {
				t.Fatalf("%q is read back as %q, %v", v, again, err)
			}
		}
		if slices.ContainsFunc(FindDates(text), func(date string) bool { return !strings.Contains(text, date) }) {
			t.Fatal("found a date that is not there")
		}
	})
}
