package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func phrase(r *rand.Rand, n int) string {
	all := make([]string, n)
	for i := range all {
		all[i] = pick(r, "order", "invoice", "parcel", "request", "session", "report", "queue", "payment", "upload", "account",
			"sent", "held", "checked", "renewed", "missing", "late", "ready", "merged", "weekly", "second", "the", "for", "after",
			"with", "and", "from", "north", "warehouse", "customer", "address", "schedule", "backup", "price", "team", "café")
	}
	return strings.Join(all, " ")
}

// remark is a few words, now and then with what needs quoting.
func remark(r *rand.Rand) string {
	text := phrase(r, 2+r.IntN(5))
	switch r.IntN(20) {
	case 0, 1:
		return text + ", " + phrase(r, 2)
	case 2:
		return text + ` "` + phrase(r, 1) + `"`
	}
	return text
}

func person(r *rand.Rand) string {
	return pick(r, "Ana", "Bob", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana", "Ivan", "Zoë") + " " +
		pick(r, "Okafor", "Lindqvist", "Brown", "Patel", "Rossi", "Kim", "Novak", "Silva", "Evans", "Müller")
}

func city(r *rand.Rand) string {
	return pick(r, "Leeds", "Porto", "Austin", "Lagos", "Pune", "Oslo", "Perth", "Lyon", "Quito", "Turin", "São Paulo", "東京")
}

func moment(r *rand.Rand) time.Time { return time.Unix(1_600_000_000+r.Int64N(100_000_000), 0).UTC() }

// amount never ends in 0, so a tool that reads it as a number writes it back the same.
func amount(r *rand.Rand) string {
	return fmt.Sprintf("%d.%d%d", r.IntN(1000), r.IntN(10), 1+r.IntN(9))
}

const orderHeader = "id,placed,customer,city,sku,quantity,amount,status,note\n"

func orderCells(r *rand.Rand, i int) []string {
	return []string{fmt.Sprint(100_000 + i), moment(r).Format(time.DateOnly), person(r), city(r), fmt.Sprintf("%06d", r.IntN(50_000)),
		fmt.Sprint(1 + r.IntN(40)), amount(r), pick(r, "paid", "paid", "open", "refunded"), pick(r, "", remark(r), remark(r), remark(r))}
}

func orderLine(r *rand.Rand, i int) string {
	cells := orderCells(r, i)
	note := &cells[len(cells)-1]
	if r.IntN(200) == 0 {
		*note += phrase(r, 1) + "\n" + phrase(r, 3)
	}
	if strings.ContainsAny(*note, ",\"\n") {
		*note = `"` + strings.ReplaceAll(*note, `"`, `""`) + `"`
	}
	return strings.Join(cells, ",")
}

func ordersCSV(b *bytes.Buffer, r *rand.Rand, size int) {
	b.WriteString(orderHeader)
	for i := 0; i < 2 || b.Len() < size; i++ {
		b.WriteString(orderLine(r, i) + "\n")
	}
}

func ordersTSV(b *bytes.Buffer, r *rand.Rand, size int) {
	b.WriteString(strings.ReplaceAll(orderHeader, ",", "\t"))
	for i := 0; i < 2 || b.Len() < size; i++ {
		b.WriteString(strings.Join(orderCells(r, i), "\t") + "\n")
	}
}

func event(r *rand.Rand, i int) string {
	return fmt.Sprintf(`{"id":%d,"at":%q,"user":{"name":%q,"city":%q},"kind":%q,"amount":%s,"paid":%t,"note":%q}`, 100_000+i,
		moment(r).Format(time.RFC3339), person(r), city(r), pick(r, "view", "cart", "order", "refund"), amount(r), r.IntN(3) > 0, remark(r))
}

func eventsJSONL(b *bytes.Buffer, r *rand.Rand, size int) {
	for i := 0; b.Len() < size; i++ {
		b.WriteString(event(r, i) + "\n")
	}
}

func eventsJSON(b *bytes.Buffer, r *rand.Rand, size int) {
	b.WriteString("[\n  " + event(r, 0))
	for i := 1; b.Len() < size; i++ {
		b.WriteString(",\n  " + event(r, i))
	}
	b.WriteString("\n]\n")
}

func eventsYAML(b *bytes.Buffer, r *rand.Rand, size int) {
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(b, "- id: %d\n  user:\n    name: %s\n    city: %s\n  amount: %s\n  note: %q\n", i, person(r), city(r), amount(r), remark(r))
	}
}

// appLog has an ERROR in every fifty entries, and a stack trace under a quarter of those.
func appLog(b *bytes.Buffer, r *rand.Rand, size int) {
	at := moment(r)
	for i := 0; b.Len() < size; i++ {
		at = at.Add(time.Duration(r.IntN(400)) * time.Millisecond)
		level, text := pick(r, "INFO", "INFO", "INFO", "INFO", "DEBUG", "DEBUG", "WARNING"), remark(r)
		if i == 0 || r.IntN(50) == 0 {
			level = "ERROR"
		} else if r.IntN(500) == 0 {
			text += " after ERROR 502"
		}
		fmt.Fprintf(b, "%s %s %s /v1/items/%d user=%s%d took=%dms\n", at.Format("2006-01-02 15:04:05.000"), level, text,
			r.IntN(100_000), pick(r, "ana", "bob", "chen", "dara"), r.IntN(900), r.IntN(2000))
		if level == "ERROR" && r.IntN(4) == 0 {
			b.WriteString("java.lang.IllegalStateException: " + remark(r) + "\n")
			for range 2 + r.IntN(6) {
				fmt.Fprintf(b, "\tat com.example.shop.%[1]s.run(%[1]s.java:%d)\n", pick(r, "Cart", "Pool", "Router"), 1+r.IntN(400))
			}
		}
	}
}
