package main

import (
	"fmt"
	"strings"
)

// mainSuite is the workloads that have a target against a peer.
func mainSuite() []row {
	rows := append(fileRows(), logRows()...)
	return append(append(append(rows, tableRows()...), sheetRows()...),
		row{name: "duplicates", title: "Find duplicates in 8,000 files, 1 GB", input: copies(8000), check: twins(), targets: []target{{"jdupes", 1.5}},
			tools: []tool{mill("dedupe . -r -n"), rival("jdupes -r -q ."), rival("fclones group --format fdupes .")}},
		row{name: "version", title: "filemill --version", input: fixed(single("note.txt", notes, 100)), runs: 21,
			check: matches(`(filemill)`), tools: []tool{mill("--version")}})
}

const renameAll = "rename . -r --replace IMG=PIC"

func fileRows() []row {
	photos := album(100_000, 100)
	const find = "find . -type f -print0 | "
	bare := floor("stat and rename", "bench rename")
	bare.unchecked = false
	return []row{
		{name: "preview", title: "Preview 100,000 renames", input: photos, targets: []target{{"", 2}},
			check: matches(`(roll \d+/IMG[^.]*\.\w+).*(roll \d+/PIC[^.]*\.\w+)`),
			tools: []tool{mill(renameAll + " -n"), piped("rename", find+"rename -0 -n s/IMG/PIC/"), rival("mmv -n */IMG* #1/PIC#2"),
				rival("rnr regex -r -n --no-dump IMG PIC ."), rival("f2 -R -s -f IMG -r PIC --no-color"), floor("list and print", "bench list")}},
		{name: "apply", title: "Apply 100,000 renames", input: photos, check: changes(exactly), targets: []target{{"f2", 2}, {"mmv", 1.4}},
			tools: []tool{mill(renameAll + " -y"), rival("mmv -r */IMG* PIC#2"), piped("rename", find+"rename -0 s/IMG/PIC/"),
				rival("f2 -R -s -f IMG -r PIC -x"), rival("rnr regex -r -f -s --no-dump IMG PIC ."), bare}},
		sorting("sort", "Sort 10,000 downloads by type", downloads(10_000), 0, target{"f2", 1.3}, target{"organize", 8}),
		sorting("sort-few", "Sort 120 downloads by type", fixed(downloads(120)), 9, target{"f2", 1}),
	}
}

func sorting(name, title string, in input, runs int, targets ...target) row {
	f2, rules := rival("f2 -x -f ^ -r", ""), "rules:\n" // The first link of f2's chain chooses the files.
	for _, t := range types() {
		f2.argv = append(f2.argv, "-f", `^.*\.(?:`+strings.Join(t[1:], "|")+`)$`, "-r", t[0]+"/$0")
		rules += fmt.Sprintf("- locations: .\n  filters: [extension: [%s]]\n  actions: [move: %s/]\n", strings.Join(t[1:], ", "), t[0])
	}
	return row{name: name, title: title, input: in, runs: runs, targets: targets, check: changes(exactly), files: map[string]string{"organize.yaml": rules},
		tools: []tool{mill("rename . --pattern {type}/ -y"), f2, rival("organize run --format errorsonly ../organize.yaml")}}
}

// awkLog writes the entries that pass a test as CSV, each with its trace. It
// knows where the header's parts are, and never has awk split a line.
func awkLog(test string) tool {
	return rival("mawk", `BEGIN { printf "date,level,message" }
/^[0-9]/ {
	if (!(keep = `+test+`)) next
	rest = substr($0, 25); n = index(rest, " "); text = substr(rest, n + 1)
	if (index(text, "\"")) gsub(/"/, "\"\"", text)
	printf "%s\n%s,%s,\"%s", quote, substr($0, 1, 23), substr(rest, 1, n - 1), text
	quote = "\""; next
}
keep { gsub(/"/, "\"\""); printf "\n%s", $0 }
END { print quote }`, "app.log")
}

func logRows() []row {
	log := single("app.log", appLog, 200*megabyte)
	const entries, pattern = "extract app.log --fields date,level,message --as csv", `user=(?P<user>\w+) took=(?P<ms>\d+)ms`
	unquoted := rival("rg --no-unicode -r $1,$2,$3", `^(\S+ \S+) (\w+) (.*)`, "app.log")
	unquoted.unchecked = true
	return []row{
		{name: "log-errors", title: "200 MB log, its errors to CSV", input: log, check: csvRows(), targets: []target{{"mawk", 5}},
			tools: []tool{mill(entries, "--where", `level == "ERROR"`), awkLog(`substr($0, 25, 5) == "ERROR"`), floor("rg", "rg -F ERROR app.log")}},
		{name: "log-all", title: "200 MB log, every entry to CSV", input: log, check: csvRows(), targets: []target{{"mawk", 2}},
			tools: []tool{mill(entries), awkLog("1"), unquoted, floor("cat", "cat app.log")}},
		{name: "log-regex", title: "200 MB log, a regex with two groups", input: log, check: csvRows("user", "ms"), targets: []target{{"rg", 1}},
			tools: []tool{mill("extract app.log --as csv --regex", pattern), rival("rg --no-unicode -o -r $user,$ms", pattern, "app.log")}},
	}
}

func duckDB(query, format string) tool {
	return rival("duckdb -c", "COPY ("+query+") TO '../out' (FORMAT "+format+", USE_TMP_FILE false)")
}

// fromOrders tells DuckDB the layout, so that it sniffs nothing and keeps text as text.
func fromOrders() string {
	columns := strings.ReplaceAll(strings.TrimSpace(orderHeader), ",", ": 'TEXT', ") + ": 'TEXT'"
	return ` FROM read_csv('orders.csv', auto_detect = false, header = true, quote = '"', escape = '"', nullstr = 'NULL', columns = {` + columns + `})`
}

func tableRows() []row {
	orders, events := single("orders.csv", ordersCSV, 100*megabyte), single("events.jsonl", eventsJSONL, 100*megabyte)
	fromCSV := fromOrders()
	const flattened = `SELECT id, "at", e.user.name AS "user.name", e.user.city AS "user.city", kind, amount, paid, note FROM read_ndjson('events.jsonl', columns = ` +
		`{id: 'BIGINT', "at": 'TEXT', user: 'STRUCT(name TEXT, city TEXT)', kind: 'TEXT', amount: 'DOUBLE', paid: 'BOOLEAN', note: 'TEXT'}) e`
	return []row{
		{name: "csv-jsonl", title: "100 MB CSV to JSON Lines", input: orders, check: jsonLines(), targets: []target{{"duckdb", 1.5}},
			tools: []tool{mill("format orders.csv --as jsonl"), duckDB("SELECT *"+fromCSV, "json"), rival("mlr -S --icsv --ojsonl cat orders.csv")}},
		{name: "jsonl-csv", title: "100 MB JSON Lines to CSV", input: events, check: csvRows(), targets: []target{{"duckdb", 1.2}},
			tools: []tool{mill("format events.jsonl --as csv"), duckDB(flattened, "csv"), rival("mlr --ijsonl --ocsv cat events.jsonl")}},
		{name: "csv-filter", title: "100 MB CSV, filter and keep three columns", input: orders, check: csvRows(), targets: []target{{"duckdb", 1.2}},
			tools: []tool{mill("extract orders.csv --fields id,customer,amount --as csv --where", "amount > 900"),
				duckDB("SELECT id, customer, amount"+fromCSV+" WHERE amount::DOUBLE > 900", "csv"),
				rival("mlr --csv filter", "$amount > 900", "then", "cut", "-f", "id,customer,amount", "orders.csv")}},
		{name: "csv-group", title: "100 MB CSV, sum and count by two columns", input: orders, check: csvRows(), targets: []target{{"duckdb", 2}},
			tools: []tool{mill("group orders.csv --by city,status --set total=sum(amount) --set orders=count() --as csv"),
				duckDB("SELECT city, status, sum(amount::DECIMAL(18, 2)) AS total, count(*) AS orders"+fromCSV+" GROUP BY ALL", "csv")}},
	}
}
