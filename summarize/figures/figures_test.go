package figures

import (
	"strings"
	"testing"
)

func TestLacks(t *testing.T) {
	for _, c := range []struct{ file, has, lacks string }{
		{"Total GBP 1,720.00 at 20%", "1720|1.720,00|1 720|£1,720|20 percent|twenty|one of them", "172|1,721|720|1.7|2%|two"},
		{"148.500 Euro, 0,48 Euro, sechs Wochen", "148,500|0.48|6 weeks", "48|148|7 weeks"},
		{"It is twenty five, or twelve fifty, of a hundred and ten. We got four point five.", "25|12.50|110|4.5|twenty-five", "26|15|45"},
		{"46万元，增加百分之三十，两台，４名", "460,000|四十六万元|30%|2台|四名|一些|十分|五一", "46亿|3台|三台|47万"},
		{"8家门店增长80%，退货占三成五，利率3.5%，三分之二的人，周四成交", "八成|8成|35%|三成半|百分之三点五|三分之二|四名|周五成立|九成员|一成不变|千万别", "七成|7成|三成|八成五|百分之三点六|五分之二|九折|七十多|六万|九份"},
		{"8人，约八十", "八十多", "九成"},
		{"有8人参加", "八人", "八成"},
		{"At 3 pm we got 9 boxes", "15:00|3 PM|3:00 pm", "9 am|16:00"},
		{"第9周，下午3点半开会", "15:30|下午3点30分", "上午9点|15:00"},
		{"7.7million people", "7,700,000|7.7 million", "7.7 billion|8 million"},
		{"From 2026-03-02T09:12:40Z to 14:00:00", "2 March 2026|March 2nd|2026年3月2日|02.03.2026|in March|9:12|09:12:40|2:00 PM|2026|Jan said", "3 March|2 March 2025|February 3|in June|09:13|09:12:41|9:40|3月9日"},
		{"Sun Dec 04 04:47:44 2005", "December 4, 2005|2005-12-04|4 Dec", "December 5, 2005|2004-12-04"},
		{"Due 03/04/26, or on July twenty - fifth", "3 April 2026|March 4|25 July", "5 April|July 24"},
		{"Host 10.0.0.7 got 3 out of 5 for HG-20417", "10.0.0.7|3 out of 5|invoice 20417", "10.0.0.8|HG-20471|October 3"},
	} {
		known := In(c.file)
		for words := range strings.SplitSeq(c.has, "|") {
			if got := known.Lacks(words); got != nil {
				t.Errorf("%q has %q, but lacks %q", c.file, words, got)
			}
		}
		for words := range strings.SplitSeq(c.lacks, "|") {
			if known.Lacks(words) == nil {
				t.Errorf("%q should lack %q", c.file, words)
			}
		}
	}
}

func FuzzATextHasItsOwnFigures(f *testing.F) {
	f.Add("On 2 March 2026 at 9:12 pm, twenty-five paid 1,720.00, or 四十六万元.")
	f.Fuzz(func(t *testing.T, text string) {
		if lacking := In(text).Lacks(text); lacking != nil {
			t.Errorf("%q lacks %q", text, lacking)
		}
	})
}
