package excerpt

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// word is the slot of a word's hash, above two bits that give its class. A
// table of slots needs the same memory for any vocabulary.
type word uint32

const (
	slots      = 1 << 18
	stemLength = 6 // "deliver", "delivery" and "delivered" are one word
)

// The classes of word.
const (
	shortWord word = iota
	number
	pair // of characters, in a script without spaces
	longWord
)

func (w word) slot() word { return w >> 2 }

func (w word) isNumber() bool { return w&3 == number }

// weight is what a word is worth in an excerpt if the file has it count times:
// about how likely a summary is to use it.
func (w word) weight(count uint32, r role) float32 {
	// Past some count a word is the file's boilerplate, and a number is that sooner.
	count = min(count, [...]uint32{31, 3, 63, 63}[w&3])
	// A square root is the same on every machine, and the conversions forbid fused arithmetic.
	often := float32(math.Sqrt(float64(count))) - 0.5
	switch r {
	case grammar, pointing:
		return float32(0.5 * often)
	case telling, cue:
		return float32(1.4*often) + 3
	default:
		return float32([...]float32{0.7, 0.5, 0.4, 1}[w&3] * often)
	}
}

// appendWords adds the words of s. Where a script has no spaces, each two
// neighbouring characters count as a word.
func appendWords(words []word, s string) []word {
	var t token
	var last rune // the character before, if it was unspaced
	for _, r := range s {
		before := last
		last = 0
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z':
			t.letter(r | 0x20)
		case '0' <= r && r <= '9':
			t.digit(r)
		case r < utf8.RuneSelf:
			words = t.end(words)
		case unspaced(r):
			words, last = t.end(words), r
			if before != 0 {
				words = append(words, slotOf(mix(mix(0, before), r))|pair)
			}
		case unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r):
			t.letter(unicode.ToLower(r))
		default:
			words = t.end(words)
		}
	}
	return t.end(words)
}

// token is a word being read.
type token struct {
	stem   [stemLength + 3]rune // its first letters, with room for an ending
	hash   uint32               // of its digits
	length int
	digits bool
}

func (t *token) letter(r rune) {
	if t.length < len(t.stem) {
		t.stem[t.length] = r
	}
	t.length++
}

func (t *token) digit(r rune) {
	t.hash, t.digits = mix(t.hash, r), true
	t.letter(r)
}

func (t *token) end(words []word) []word {
	class := longWord
	switch {
	case t.length == 0:
		return words
	case t.digits:
		class = number
	case t.length <= 3:
		class = shortWord
	}
	stem := withoutEnding(t.stem[:min(t.length, len(t.stem))])
	for _, r := range stem[:min(len(stem), stemLength)] {
		t.hash = mix(t.hash, r)
	}
	words = append(words, slotOf(t.hash)|class)
	*t = token{}
	return words
}

// withoutEnding makes one word of "price", "prices", "priced" and "pricing".
func withoutEnding(letters []rune) []rune {
	n := len(letters)
	switch {
	case n > 6 && letters[n-3] == 'i' && letters[n-2] == 'n' && letters[n-1] == 'g':
		return letters[:n-3]
	case n > 5 && letters[n-2] == 'e' && (letters[n-1] == 'd' || letters[n-1] == 's'):
		return letters[:n-2]
	case n > 4 && (letters[n-1] == 's' || letters[n-1] == 'e'):
		return letters[:n-1]
	}
	return letters
}

func mix(hash uint32, r rune) uint32 { return (hash<<5 | hash>>27 ^ uint32(r)) * 0x9E3779B1 }

func slotOf(hash uint32) word { return word(hash>>14) << 2 }

func unspaced(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || r >= 0x0E00 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// role is what a word says of its sentence.
type role uint8

const (
	plain    role = iota
	idle          // says nothing
	pointing      // is grammar that leans on what was said before, or asks
	grammar       // says little, but is a sign of a whole sentence
	telling       // is one that reports are made of
	cue           // marks a decision, a result, a duty or trouble
)

// The choice works without these lists, since a common word pays only once. They sharpen it.
const (
	idleWords = `i you we me us my your our here yes yeah yep okay ok well just like really very s t ll re ve m d don doesn didn isn haven wouldn
		think know mean right thing things stuff kind sort maybe going gonna wanna dunno got get getting go goes oh sure thanks thank hello sorry
		something anything everything somebody someone see look say said saying tell let put take give come want feel guess might now much way still
		bit little lot too why back down away again even actually probably obviously exactly definitely pretty quite always anyway though yet course
		nice good great cool alright mr 我们 你们 他们 这个 那个 就是 然后 一个 可以 觉得`
	pointingWords = `this that these those it there what who when where if so then or but do does did is are have can no`
	grammarWords  = `a an the and of to in on at by for from with as was were be been its
		he she they him her them their has had will would could should not also than
		which how about into some any all out up off over only through before after each since both many more other because
		der die das und ist ein eine nicht mit von zu den dem auf für auch sich le la les des et est un une du que qui dans pour pas
		el los las del una por con para es il di che het een van`
	tellingWords = `discuss meeting suggest propose present introduce explain report group team project include issue problem concern plan need
		require option evaluate improve support current future first final various different however whether`
	cueWords = `decided decision agreed approved rejected conclusion result recommend deadline due must action owner summary total
		risk blocked delayed cancelled failed failure error fatal panic outage urgent critical cause
		beschlossen entschieden ergebnis frist fehler décidé décision résultat échéance erreur decidió acordó plazo
		决定 同意 结论 结果 截止 必须 负责 建议 风险 故障 失败 原因 延期 总结`
)

// roles gives the role of each slot.
var roles = sync.OnceValue(func() *[slots]role {
	var table [slots]role
	for r, list := range [...]string{idle: idleWords, pointing: pointingWords, grammar: grammarWords, telling: tellingWords, cue: cueWords} {
		for _, w := range appendWords(nil, strings.ToLower(list)) {
			table[w.slot()] = role(r)
		}
	}
	return &table
})
