package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// samples holds made-up documents, each in a folder named after its skill.
//
//go:embed samples
var samples embed.FS

// sample is a file to summarize.
type sample struct {
	name, skill string
	data        []byte
	reference   string // a meeting's summary by QMSum's annotators
}

// readMeetings reads a QMSum file, and writes each meeting as a transcript.
func readMeetings(file string) (meetings []sample, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for in := json.NewDecoder(bytes.NewReader(data)); in.More(); {
		var m struct {
			General []struct{ Answer string }           `json:"general_query_list"`
			Turns   []struct{ Speaker, Content string } `json:"meeting_transcripts"`
		}
		if err := in.Decode(&m); err != nil || len(m.General) == 0 {
			return nil, fmt.Errorf("%s: meeting %d is not in QMSum's form (%w)", file, len(meetings), err)
		}
		var text []byte
		for _, turn := range m.Turns {
			text = fmt.Appendf(text, "%s: %s\n", turn.Speaker, turn.Content)
		}
		meetings = append(meetings, sample{fmt.Sprintf("meeting-%02d.txt", len(meetings)), "meeting-notes", text, m.General[0].Answer})
	}
	return meetings, nil
}

// otherFiles returns the built-in samples, and the logs at the given paths.
func otherFiles(logs []string) ([]sample, error) {
	files := []sample{{name: "sales.csv", skill: "brief", data: salesTable()}, {name: "queue.log", skill: "incident", data: queueLog()}}
	names, _ := fs.Glob(samples, "samples/*/*") // The pattern is valid.
	for _, name := range names {
		data, _ := samples.ReadFile(name) // It is embedded.
		files = append(files, sample{name: path.Base(name), skill: path.Base(path.Dir(name)), data: data})
	}
	for _, name := range logs {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, sample{name: filepath.Base(name), skill: "incident", data: data})
	}
	return files, nil
}

func salesTable() []byte {
	dice, table := rand.New(rand.NewPCG(1, 1)), []byte("date,region,product,units,amount\n")
	regions, products := strings.Fields("North North South East West"), strings.Fields("kettle toaster blender kettle")
	for i := range 400 {
		day, units := time.Date(2026, 1, 1+i/5, 0, 0, 0, 0, time.UTC), 1+dice.IntN(9)
		table = fmt.Appendf(table, "%s,%s,%s,%d,%.2f\n", day.Format(time.DateOnly), regions[dice.IntN(5)], products[dice.IntN(4)], units, float64(units)*24.95)
	}
	return table
}

// queueLog returns a log whose times are seconds since 1970, with an outage in its middle.
func queueLog() (log []byte) {
	for i := range 600 {
		level, message := "info", fmt.Sprintf("sent mail %d", 7000+i)
		switch {
		case i == 290:
			level, message = "warn", "connection pool is 95% full"
		case i == 300:
			level, message = "error", "database refused the connection: too many clients"
		case i > 300 && i < 380:
			level, message = "error", fmt.Sprintf("cannot load mail %d: no database connection", 7000+i)
		case i == 380:
			message = "idle connections closed, database reachable again"
		}
		log = fmt.Appendf(log, "{\"ts\":%d.25,\"level\":%q,\"msg\":%q}\n", 1772420400+7*i, level, message)
	}
	return log
}
