//go:build !linux && !windows

package fsys

func writersOf(string) Writers { return Untold }
