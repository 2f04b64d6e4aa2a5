package trial

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// tool runs a program that the test cannot do without, or skips the test.
func (u *user) tool(name string, args ...string) string {
	u.Helper()
	if os.Getuid() != 0 {
		u.Skip("this needs root")
	}
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		u.Skipf("this needs a working %s: %v: %s", name, err, output)
	}
	return strings.TrimSpace(string(output))
}

// mount runs a command that takes the mount point last, and unmounts at the end.
func (u *user) mount(name string, args ...string) string {
	dir := u.tempDir("")
	u.tool(name, append(args, dir)...)
	u.Cleanup(func() {
		if err := syscall.Unmount(dir, syscall.MNT_DETACH); err != nil {
			u.Errorf("cannot unmount %s: %v", dir, err)
		}
	})
	return dir
}

func (u *user) tmpfs(size string) string {
	return u.mount("mount", "-t", "tmpfs", "-o", "size="+size, "tmpfs")
}

func (u *user) job(steps string) string {
	u.write(u.home, files{"job.yaml": "steps:\n" + steps})
	return u.path("job.yaml")
}

func TestAFullDisk(t *testing.T) {
	u := newUser(t)
	in, full := u.path("in"), u.tmpfs("256k")
	big := "n\n" + strings.Repeat("1234567\n", 50_000)
	start := files{"big.csv": big, "small.csv": "n\n1\n"}
	u.write(in, start)

	u.wantText(u.run(1, "rename", in, "--pattern", full+"/new/", "--yes", "--quiet"), "no space left")
	u.want(in, files{"big.csv": big})
	u.want(full, files{"new/small.csv": "n\n1\n"})
	u.undoAll()

	job := u.job("  - format: {to: '" + full + "/{name}.jsonl'}\n  - trash: true\n")
	u.wantText(u.run(1, "run", job, in, "--yes", "--quiet"), "no space left")
	u.want(in, files{"big.csv": big})
	u.want(full, files{"small.jsonl": `{"n":"1"}` + "\n"})
	u.undoAll()
	u.want(in, start)
	u.want(full, files{})
}

func TestAFullStateFolderRefusesTheRun(t *testing.T) {
	u := newUser(t)
	in, start := u.path("in"), numbered(3)
	u.write(in, start)
	u.home = u.tmpfs("64k")
	if err := os.WriteFile(u.path("filler"), make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	u.run(0, "rename", in, "--pattern", "x{name}", "--dry-run")
	u.wantText(u.run(1, "rename", in, "--pattern", "x{name}", "--yes"), "state folder")
	u.want(in, start)
}

func TestAMoveAcrossDevices(t *testing.T) {
	u := newUser(t)
	in, other := u.path("in"), u.otherDevice()
	start := files{"a\xff.txt": "a", "album/deep/b.txt": "b"}
	u.write(in, start)
	u.check(os.Chmod(in+"/a\xff.txt", 0o741))
	u.run(0, "rename", in, "--pattern", other+"/", "--yes")
	u.write(u.home, files{"job.yaml": "targets: folders\nsteps:\n  - rename: " + other + "/\n"})
	u.run(0, "run", "job.yaml", in, "--yes")
	for _, dirs := range [][2]string{{other, in}, {in, other}} {
		u.want(dirs[0], start)
		u.want(dirs[1], files{})
		if info, err := os.Stat(dirs[0] + "/a\xff.txt"); err != nil || info.Mode() != 0o741 || !info.ModTime().Equal(longAgo) {
			t.Fatalf("%+v, %v", info, err)
		}
		u.undoAll()
	}
}

// workOut takes a disk through each kind of change, and back.
func (u *user) workOut(disk string) {
	dir := filepath.Join(disk, "in")
	start := files{"1.txt": "one  \n", "2.txt": "two\n", "3.txt": "three\n", "CAT.txt": "cat\n"}
	u.write(dir, start)
	u.write(u.path("new"), files{"2.txt": "newcomer\n"})
	digits := []string{"rename", dir, "--include", "[0-9].txt", "--yes", "--pattern"}
	u.run(0, append(digits, "{number(name) + 1}")...)
	u.run(0, append(digits, "{6 - number(name)}")...)
	u.run(0, "rename", dir, "--pattern", "{lower(name)}", "--yes")
	u.want(dir, files{"4.txt": "one  \n", "3.txt": "two\n", "2.txt": "three\n", "cat.txt": "cat\n"})
	u.run(0, "rename", u.path("new"), "--pattern", dir+"/", "--on-conflict", "replace", "--yes")
	u.run(0, "format", dir+"/4.txt", "--as", "tidy", "--in-place", "--yes")
	u.run(0, "compress", dir+"/3.txt", "--yes")
	u.run(0, "trash", dir+"/3.txt.gz", "--yes")
	u.want(dir, files{"4.txt": "one\n", "2.txt": "newcomer\n", "cat.txt": "cat\n"})
	u.undoAll()
	u.want(dir, start)
	u.want(u.path("new"), files{"2.txt": "newcomer\n"})
}

// exFAT is a USB stick: it ignores case, and has no hard links and no rename that refuses to replace.
func TestExFAT(t *testing.T) {
	u := newUser(t)
	image := u.path("stick.img")
	u.tool("truncate", "-s", "16M", image)
	u.tool("mkfs.exfat", image)
	device := u.tool("losetup", "--find", "--show", image)
	u.Cleanup(func() { u.check(exec.Command("losetup", "--detach", device).Run()) })
	stick := u.mount("mount.exfat-fuse", device)
	u.workOut(stick)

	u.write(stick, files{"case/a.txt": "a", "case/B.txt": "b"})
	u.run(0, "rename", stick+"/case/a.txt", "--pattern", "b", "--yes")
	u.want(stick+"/case", files{"b_2.txt": "a", "B.txt": "b"})
}

// bindfs is like NFS: it has hard links, but no rename that refuses to replace.
func TestBindfs(t *testing.T) {
	u := newUser(t)
	u.workOut(u.mount("bindfs", u.tempDir("")))
}

func TestAReadOnlyFolder(t *testing.T) {
	u := newUser(t)
	in, start := u.path("in"), files{"open/a.txt": "a", "shut/b.txt": "b"}
	u.write(in, start)
	if os.Getuid() == 0 { // Root passes every check.
		u.id = &syscall.Credential{Uid: 65534, Gid: 65534}
		u.tool("chown", "-R", "65534:65534", u.home)
	}
	u.check(os.Chmod(in+"/shut", 0o555))
	u.Cleanup(func() { _ = os.Chmod(in+"/shut", 0o755) })
	u.wantText(u.run(1, "rename", in, "-r", "--pattern", u.path("out")+"/", "--yes", "--quiet"), "permission denied")
	u.want(in, files{"shut/b.txt": "b"})
	u.want(u.path("out"), files{"a.txt": "a"})
	u.undoAll()

	other := u.otherDevice()
	u.check(os.Chmod(other, 0o777))
	u.wantText(u.run(1, "rename", in+"/shut", "--pattern", other+"/", "--yes", "--quiet"), "permission denied")
	u.want(in, start)
	u.want(other, files{})
}

func TestTrashCLIListsAndRestoresWhatWasTrashed(t *testing.T) {
	for _, place := range []string{"home", "another disk"} {
		t.Run(place, func(t *testing.T) {
			u := newUser(t)
			if _, err := exec.LookPath("trash-restore"); err != nil {
				t.Skip("this needs trash-cli")
			}
			in, can := u.path("in"), u.path(".local/share/Trash")
			if place != "home" {
				image := u.path("disk.img")
				u.tool("mkfs.ext4", "-q", image, "8M")
				top := u.mount("mount", "-o", "loop", image)
				in, can = top+"/in", top+"/.Trash-0"
			}
			start := files{"50% é #1+2.txt": "x"}
			u.write(in, start)
			u.run(0, "trash", in, "--yes")
			u.run(0, "undo", "--yes")
			u.want(can, files{})
			u.run(0, "trash", in, "--yes")
			u.want(in, files{})
			for _, args := range [][]string{{"trash-list"}, {"trash-restore", in}} {
				cmd, output := u.command(args[0], args[1:]...)
				cmd.Stdin = strings.NewReader("0\n")
				u.check(cmd.Run())
				u.wantText(output.String(), in+"/50% é #1+2.txt")
			}
			u.want(in, start)
			u.wantText(u.run(1, "undo", "--yes"), "no longer in the trash")
		})
	}
}

func TestAThousandRunsOnAGrowingLog(t *testing.T) {
	u := newUser(t)
	u.home = u.otherDevice() // Syncs cost nothing there.
	job := u.job("  - extract: [level, message]\n  - format: {to: ../all.csv, mode: replace}\n  - format: {to: ../rows.csv, mode: append}\n")
	log := ""
	for i := range 1000 {
		log += fmt.Sprintf("2020-05-17 10:00:00 ERROR failure number %d of this long day\n", i)
		u.write(u.path("logs"), files{"app.log": log})
		u.run(0, "run", job, "logs", "--yes", "--quiet")
	}
	u.run(0, "run", job, "logs", "--check")
	size := 0
	for _, text := range u.read(u.state("")) {
		size += len(text)
	}
	held, journals := len(u.read(u.state("held"))), len(u.read(u.state("runs")))
	if t.Logf("%d bytes of state", size); size > 2<<20 || held != 10 || journals != 1000 {
		t.Errorf("%d bytes of state, %d held files, %d journals", size, held, journals)
	}
	u.run(0, "undo", "--yes")
	for _, name := range []string{"all.csv", "rows.csv"} {
		if data, _ := os.ReadFile(u.path(name)); strings.Count(string(data), "\n") != 1000 {
			t.Errorf("after one undo, %s has %d lines", name, strings.Count(string(data), "\n"))
		}
	}
}
