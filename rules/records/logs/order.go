package logs

import (
	"slices"
	"strings"
	"time"

	"filemill/rules/value"
)

// settleOrder works out how the stamps of one log order day, month and year.
// Of the orders that can read them all, it takes the one in which they lie
// closest together. A tie goes to the job's date_order. With none, it is left unsettled where
// the year is written out, as in 03/04/2026; logs that shorten or omit it put the larger unit first.
func settleOrder(stamps []string, o Options) value.Order {
	among := func(orders ...value.Order) (best value.Order, tie bool) {
		if orders = closest(stamps, o.NotAfter, orders...); slices.Contains(orders, o.DateOrder) {
			return o.DateOrder, false
		}
		return orders[0], len(orders) > 1
	}
	if len(stamps) == 0 {
		return value.Unsettled
	}
	end, _ := dateEnd(stamps[0], 0)
	date := stamps[0][:max(0, end)]
	numbers := strings.FieldsFunc(date, func(r rune) bool { return r < '0' || r > '9' })
	switch {
	case len(numbers) == 0 || strings.ContainsFunc(date, func(r rune) bool { return r >= 'A' }):
		return value.Unsettled
	case len(numbers[0]) > 4 || len(numbers[0]) == 4 && len(numbers) == 3:
		return value.YearFirst
	case len(numbers) < 3:
		order, _ := among(value.MonthFirst, value.DayFirst)
		return order
	case len(numbers[2]) < 4 && strings.Contains(date, "."):
		return value.DayFirst
	case len(numbers[2]) < 4:
		order, _ := among(value.YearFirst, value.MonthFirst, value.DayFirst)
		return order
	}
	if order, tie := among(value.MonthFirst, value.DayFirst); !tie {
		return order
	}
	return value.Unsettled
}

// closest returns the orders that fit the stamps best, or all if none fits.
func closest(stamps []string, notAfter time.Time, orders ...value.Order) []value.Order {
	var best []value.Order
	var least time.Duration
	for _, order := range orders {
		switch spread, ok := spreadOf(stamps, order, notAfter); {
		case !ok:
		case best == nil || spread < least:
			best, least = []value.Order{order}, spread
		case spread == least:
			best = append(best, order)
		}
	}
	if best == nil {
		return orders
	}
	return best
}

func spreadOf(stamps []string, order value.Order, notAfter time.Time) (time.Duration, bool) {
	const zoneSlack = 48 * time.Hour
	times := make([]time.Time, len(stamps))
	for i, stamp := range stamps {
		t, ok := value.OfStamp(stamp, order, notAfter).Time(time.UTC)
		if !ok || !notAfter.IsZero() && t.Sub(notAfter) > zoneSlack {
			return 0, false
		}
		times[i] = t
	}
	return slices.MaxFunc(times, time.Time.Compare).Sub(slices.MinFunc(times, time.Time.Compare)), true
}
