package value

import "strings"

// cutCreditOrDebit takes a bookkeeper's CR or DR off what follows the digits, and
// returns the sign that it stands for: a credit is negative, as on a bill. The number
// must look like money, and not be in rupees, where "Cr" may also mean ten million.
func cutCreditOrDebit(before, digits, after string) (rest, sign string, found bool) {
	rest = strings.TrimRight(after, " \t\r\n.")
	for _, side := range [...][2]string{{"cr", "-"}, {"credit", "-"}, {"dr", "+"}, {"debit", "+"}} {
		at := len(rest) - len(side[0])
		if at < 0 || !strings.EqualFold(rest[at:], side[0]) || endsInLetter(rest[:at]) {
			continue
		}
		money := strings.ToLower(strings.Trim(before+rest[:at], " \t\r\n."))
		hasCents := len(digits) > 2 && isMark(digits[len(digits)-3])
		mayBeCrore := side[0] == "cr" && (money == "₹" || money == "₨" || money == "rs" || money == "inr")
		return rest[:at], side[1], (money != "" || hasCents) && !mayBeCrore
	}
	return after, "", false
}
