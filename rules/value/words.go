package value

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type wordKind uint8

const (
	unknownWord wordKind = iota
	fillerWord           // an ordinal's ending, "of"
	weekdayWord
	monthWord
	yearWord
	morningWord
	eveningWord
	zoneWord
)

// word is what a word means in a date: n is a month, or a zone's offset in minutes.
type word struct {
	kind wordKind
	n    int
}

// The months in English, German, French, Spanish, Italian, Portuguese and Dutch.
const monthNames = `january jan januar jänner jän janvier janv enero ene gennaio gen janeiro januari
february feb februar febr février févr fév febrero febbraio fevereiro februari
march mar märz maerz mär mrz mars marzo março maart mrt
april apr avril avr abril abr aprile
may mai mayo maggio mag maio mei
june jun juni juin junio giugno giu junho
july jul juli juillet juil julio luglio lug julho
august aug août aoû agosto ago augustus
september sep sept septembre septiembre setiembre settembre set sett setembro
october oct oktober okt octobre octubre ottobre ott outubro out
november nov novembre noviembre novembro
december dec dezember dez décembre déc diciembre dic dicembre dezembro`

const weekdays = `monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag mo di mi do fr sa so
lundi mardi mercredi jeudi vendredi samedi dimanche lun mer jeu ven sam dim
lunes martes miércoles jueves viernes sábado domingo mié jue vie sáb dom
lunedì martedì mercoledì giovedì venerdì sabato domenica gio
segunda terça quarta quinta sexta feira seg ter qua qui sex
maandag dinsdag woensdag donderdag vrijdag zaterdag zondag ma wo vr za zo`

const fillers = `st nd rd th er re e º ª ° o ste of de del at um à a las às as alle ore om the le den der il el on uhr uur t h
月 日 号 號 星 期 周 週 一 二 三 四 五 六 天 曜 火 水 木 金 土 午 分 秒 월 일`

var vocabulary = sync.OnceValue(func() map[string]word {
	words := map[string]word{}
	add := func(names string, w word) {
		for name := range strings.FieldsSeq(names) {
			apart := norm.NFD.String(name)
			words[name], words[apart], words[strings.Map(dropAccent, apart)] = w, w, w
		}
	}
	add(weekdays, word{kind: weekdayWord})
	add(fillers, word{kind: fillerWord})
	for i, names := range strings.Split(monthNames, "\n") {
		add(names, word{monthWord, i + 1})
	}
	add("年 년", word{kind: yearWord})
	add("am 上 前", word{kind: morningWord})
	add("pm 下 後 晚", word{kind: eveningWord})
	for names, hours := range map[string]int{
		"z ut utc gmt wet": 0, "cet mez west bst": 1, "cest mesz eet sast": 2, "eest msk": 3, "hkt sgt awst": 8,
		"jst kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3, "edt": -4, "est cdt": -5,
		"cst mdt": -6, "mst pdt": -7, "pst akdt": -8, "akst": -9, "hst": -10,
	} {
		add(names, word{zoneWord, hours * 60})
	}
	add("ist", word{zoneWord, 5*60 + 30})
	return words
})

func dropAccent(r rune) rune {
	if unicode.IsMark(r) {
		return -1
	}
	return r
}

// IsMonth reports whether text names a month, in any of the languages that are read.
func IsMonth(text string) bool { return lookUp(text).kind == monthWord }

// IsWeekday is IsMonth for the days of the week.
func IsWeekday(text string) bool { return lookUp(text).kind == weekdayWord }

func lookUp(text string) word {
	var lower [16]byte
	if len(text) > len(lower) {
		return word{}
	}
	for i := range len(text) {
		if text[i] >= 0x80 {
			return vocabulary()[strings.ToLower(text)]
		}
		lower[i] = text[i] | 0x20
	}
	return vocabulary()[string(lower[:len(text)])]
}
