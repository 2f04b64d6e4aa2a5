package logs

import "strings"

// withBareField adds a field that only blanks set apart.
func (d *draft) withBareField() *draft {
	next := d.withWord()
	switch {
	case next == nil || len(next.parts) >= maxParts:
		return nil
	case next.isFieldAlone():
		return next.proven()
	case next.isPadded(d):
		return next.proven().renamed("component")
	case d.last().kind == aRoughStamp && next.nearlyAll(valueIs(isNumber)) && next.distinct() <= 3:
		return next.proven().renamed("flag")
	case !next.mayBeField():
		return nil
	}
	// It counts if more of the header follows it.
	after := next.tailStep()
	if after != nil {
		after.parts[len(next.parts)].optional = false
	}
	return after
}

// isFieldAlone reports whether no sentence would start as the last word does.
func (d *draft) isFieldAlone() bool {
	if d.last().mark == '\t' {
		return d.nearlyAll(func(r row) bool { return r.rest() != "" && r.line[r.at] != '{' }) && !d.mostly(valueIs(isProse))
	}
	// Where every line has the same word, the lines may all say the same thing.
	if len(d.rows) < manyLines || d.distinct() == 1 {
		return d.nearlyAll(valueIs(isSurelyField)) || d.nearlyAll(valueIs(isQualified)) && d.mostly(valueIs(isLongQualified))
	}
	sentence := func(r row) bool { return isPlainWord(r.value) && isUpper(r.value[0]) }
	return d.nearlyAll(valueIs(isSurelyField)) ||
		d.nearlyAll(func(r row) bool { return isName(r.value) && !sentence(r) }) && d.mostly(valueIs(isQualified)) && d.recurs()
}

// isPadded reports whether the last word, added to before, fills a column of its own.
func (d *draft) isPadded(before *draft) bool {
	const widest = 28
	column := commonest(d.rows, func(r row) int { return r.at })
	return d.mostly(isFollowedByPadding) &&
		d.mostly(func(r row) bool { return r.at == column }) &&
		d.nearlyAll(func(r row) bool { return r.at >= column && isName(r.value) }) &&
		column-before.rows[0].at < widest && d.distinct() < len(d.rows) && d.recurs() &&
		(d.distinct() > 1 || !isVerb(d.rows[0].value))
}

// isFollowedByPadding reports whether three spaces follow the last value, or two if it is no plain word:
// a sentence may have two as well.
func isFollowedByPadding(r row) bool {
	return strings.HasSuffix(r.line[:r.at], "   ") || strings.HasSuffix(r.line[:r.at], "  ") && !isPlainWord(r.value)
}

// mayBeField reports whether the last word is a number, or a name such as a
// host's. A plain word must vary, over enough lines to tell.
func (d *draft) mayBeField() bool {
	switch {
	case d.nearlyAll(valueIs(isProcess)), d.nearlyAll(func(r row) bool { return keyOf(r.value) != "" }):
		return true
	case !d.nearlyAll(valueIs(isName)) || !d.recurs():
		return false
	case d.mostly(func(r row) bool { return isPlainWord(r.value) || isCapitals(r.value) }):
		return d.distinct() > 1 && len(d.rows) >= manyLines && d.mostly(func(r row) bool { return isLower(peek(r.value, 0)) }) &&
			d.withTailGroup() != nil
	}
	return len(d.rows) >= manyLines || d.count(valueIs(isCode)) > 0
}
