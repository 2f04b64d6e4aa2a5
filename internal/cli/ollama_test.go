package cli_test

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"filemill/summarize/ollamatest"
)

// ollama is a script's stand-in server:
//
//	ollama start            start one and point OLLAMA_HOST at it
//	ollama stop             have it drop every connection
//	ollama answer REPLY...  its next replies, the last repeating: a Go string's content, 401, 500, 503, pair, die or nonsense
//	ollama calls N          it has had N calls
//	ollama prompts          print their prompts
func ollama(ts *testscript.TestScript, _ bool, args []string) {
	slot := ts.Value(serverSlot{}).(*serverSlot)
	switch args[0] {
	case "start":
		slot.Server = ollamatest.Start()
		ts.Defer(slot.Close)
		ts.Setenv("OLLAMA_HOST", slot.URL)
	case "stop":
		slot.GoDown()
	case "answer":
		var replies []ollamatest.Reply
		for _, word := range args[1:] {
			replies = append(replies, scriptedReply(ts, word))
		}
		slot.Answer(replies...)
	case "calls":
		if got := fmt.Sprint(len(slot.Calls())); got != args[1] {
			ts.Fatalf("%s calls, want %s", got, args[1])
		}
	case "prompts":
		for _, call := range slot.Calls() {
			_, _ = io.WriteString(ts.Stdout(), call.Prompt()+"\n")
		}
	default:
		ts.Fatalf("ollama has no command %q", args[0])
	}
}

// serverSlot is both the key and the value under which a script keeps its server.
type serverSlot struct{ *ollamatest.Server }

func scriptedReply(ts *testscript.TestScript, word string) ollamatest.Reply {
	switch word {
	case "401", "500", "503":
		status, _ := strconv.Atoi(word)
		return ollamatest.Reply{Status: status, Text: "out of memory"}
	case "pair":
		return ollamatest.Reply{Fault: ollamatest.Pair}
	case "die":
		return ollamatest.Reply{Fault: ollamatest.Die, Text: "Half an ans"}
	case "nonsense":
		return ollamatest.Reply{Fault: ollamatest.Nonsense}
	}
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(word, `"`, `\"`) + `"`)
	ts.Check(err)
	return ollamatest.Reply{Text: text}
}
