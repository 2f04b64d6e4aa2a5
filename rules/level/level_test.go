package level

import "testing"

func TestName(t *testing.T) {
	for word, want := range map[string]string{"warn": "WARNING", "Err": "ERROR", "crit": "FATAL", "e": "ERROR", "errors": "", "": "", "%": ""} {
		if got, ok := Name(word); got != want || ok != (want != "") {
			t.Errorf("Name(%q) = %q, %v", word, got, ok)
		}
	}
}

func TestGravity(t *testing.T) {
	if Gravity("TRACE") != 1 || Gravity("WARNING") >= Gravity("ERROR") || Gravity("warn") != 0 {
		t.Error("levels rank from 1 up, and only in their one spelling")
	}
}
