//go:build !windows

package cli

import "os"

func showsColor(*os.File) bool { return true }
