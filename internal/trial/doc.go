// Package trial holds only tests: they put the real binary through kills, full
// and foreign disks, missing permissions and rival runs, on Linux. Those that
// mount something need root, and say so when they skip.
package trial
