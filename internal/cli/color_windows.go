package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// showsColor asks the console to take escape sequences, which older ones refuse.
func showsColor(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
