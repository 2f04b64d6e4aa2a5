package figures

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// hanNumber matches Chinese numerals, with what before and after them says how to read them.
var hanNumber = sync.OnceValue(func() *regexp.Regexp {
	const (
		digit    = `[零〇一二两三四五六七八九]`
		numerals = `[零〇一二两三四五六七八九十百千万亿]+`
		counters = `[个次元块天月日号年周人名位台起张件项家条倍岁点份辆层批笔户吨米秒折套箱页]|小时|分钟|公里|公斤|美元|欧元`
	)
	return regexp.MustCompile(`百分之(?P<percent>` + numerals + `)(?:点(?P<decimals>` + digit + `+))?` +
		`|(?P<parts>` + numerals + `)分之(?P<taken>` + numerals + `)` +
		// 周三成立 is no 30%, and 三成员 none either.
		`|(?P<day>[周期拜第])?(?P<tenths>[一二两三四五六七八九十]|[\d.]+)成(?P<rest>[一二三四五六七八九半]|[员功立本为果交绩长都品熟不])?` +
		`|(?P<digits>\d ?)?(?P<plain>` + numerals + `)(?P<counter>` + counters + `)?`)
})

// hanDigits is spellDigits for Chinese.
func hanDigits(text string, ofFile bool) string {
	pattern := hanNumber()
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		m := pattern.FindStringSubmatch(match)
		part := func(name string) string { return m[pattern.SubexpIndex(name)] }
		switch {
		case part("percent") != "":
			number := " " + strconv.Itoa(chinese(part("percent"))) + "."
			for _, digit := range part("decimals") {
				number += strconv.Itoa(chinese(string(digit)))
			}
			return strings.TrimSuffix(number, ".") + "%"
		case part("taken") == "一" && !ofFile: // The file may say "a third".
			return " " + strconv.Itoa(chinese(part("parts"))) + ";"
		case part("parts") != "":
			return " " + strconv.Itoa(chinese(part("taken"))) + "; " + strconv.Itoa(chinese(part("parts"))) + ";"
		case part("tenths") != "":
			if percent, ok := tenths(part("tenths"), part("rest")); ok && part("day") == "" {
				return " " + percent + "%"
			}
			if ofFile {
				return match + " " + strconv.Itoa(chinese(part("tenths"))) + ";"
			}
			return match
		case part("digits") != "": // The numerals are the scale of that number.
			return match
		case ofFile || isSurelyNumber(part("plain"), part("counter")):
			return " " + strconv.Itoa(chinese(part("plain"))) + part("counter")
		}
		return match
	})
}

// isSurelyNumber tells 三台 and 三十 from the numerals in words, such as 一个, 十分, 五一 and 千万.
func isSurelyNumber(numerals, counter string) bool {
	first := string([]rune(numerals)[0])
	return counter != "" && chinese(numerals) >= 2 ||
		numerals != first && !strings.ContainsAny(first, "百千万亿") && strings.ContainsAny(numerals, "十百千万亿")
}

// tenths returns 八成 as 80 and 三成五 as 35. rest is the character after 成, if that makes a number or a word with it.
func tenths(count, rest string) (percent string, ok bool) {
	n, err := strconv.ParseFloat(count, 64)
	if err != nil {
		n = float64(chinese(count))
	}
	rest = strings.Replace(rest, "半", "五", 1)
	return strconv.FormatFloat(10*n+float64(chinese(rest)), 'g', 6, 64), n > 0 && n <= 10 && (rest == "" || chinese(rest) > 0)
}

// chinese reads numerals, with units (三十五) or digit by digit (二〇二六).
func chinese(numerals string) int {
	var total, group, digits int
	for _, r := range strings.NewReplacer("两", "二", "〇", "零").Replace(numerals) {
		switch unit := map[rune]int{'十': 10, '百': 100, '千': 1000}[r]; {
		case unit > 0:
			group, digits = group+max(digits, 1)*unit, 0
		case scaleOf(string(r)) > 1:
			total, group, digits = total+max(group+digits, 1)*int(scaleOf(string(r))), 0, 0
		default:
			digits = digits*10 + max(0, strings.IndexRune("零一二三四五六七八九", r))/len("零")
		}
	}
	return total + group + digits
}
