package files_test

import (
	"strings"
	"testing"

	"filemill/internal/jobtest"
)

func TestKeepAndDelete(t *testing.T) {
	three := files{"in/db-2024-01-01": "aaaa", "in/db-2024-01-02": "bbbb", "in/db-2024-01-03": "cccc"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "series do not compete", Job: "recursive: true\nsteps: [{keep: 1}, delete]",
			Files:   files{"in/db-9": "1", "in/db-10": "2", "in/www-1": "3", "in/sub/db-1": "4"},
			Changes: files{"in/db-9": gone}},
		{Name: "nor do those that a number names", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files:   files{"in/2024-01-01_vm_101": "1", "in/2024-01-02_vm_101": "2", "in/2024-01-02_vm_102": "3"},
			Changes: files{"in/2024-01-01_vm_101": gone}},
		{Name: "a build's number leaves each alone", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/2024-01-01_b701": "1", "in/2024-01-02_b702": "2", "in/2024-01-03_b703": "3"}, Notes: []string{"lone_series in/2024-01-03_b703: .*per: dir"}},
		{Name: "so does a dated folder", Job: "recursive: true\nsteps: [{keep: {last: 1, by: dir}}, delete]",
			Files: files{"in/2024-01-01/db": "1", "in/2024-01-02/db": "2", "in/2024-01-03/db": "3"}, Notes: []string{"lone_series in/2024-01-03/db: .*targets: folders"}},
		{Name: "a folder of empty files takes no place", Job: "targets: folders\nsteps: [{keep: {last: 1, by: name}}, delete]",
			Files: files{"in/2024-01-01/a/db": "1", "in/2024-01-02/a/db": ""}},
		{Name: "increments stay and go with their full backup", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/h-2024-01-01-full": "1", "in/h-2024-01-02-incr": "2", "in/h-2024-01-03-full": "3", "in/h-2024-01-04-incr": "4", "in/h-2024-01-05-incr": "5",
				"in/d-full.20240101.gz": "6", "in/d-inc.20240101.to.20240102.gz": "7", "in/d-inc.20240102.to.20240103.gz": "8", "in/x-2024-01-01-incr": "9", "in/x-2024-01-02-incr": "0"},
			Changes: files{"in/h-2024-01-01-full": gone, "in/h-2024-01-02-incr": gone}, Notes: []string{"lone_series in/x-2024-01-01-incr: is an increment with no full"}},
		{Name: "levels and folders tell increments too", Job: deep + `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/h-2024-01-01.level0.tar": "1", "in/h-2024-01-02.level1.tar": "2", "in/h-2024-01-03.level0.tar": "3", "in/h-2024-01-04.level1.tar": "4", "in/h-2024-01-05.level1.tar": "5",
				"in/full/w-2024-01-02": "6", "in/incr/w-2024-01-03": "7", "in/incr/w-2024-01-04": "8"},
			Changes: files{"in/h-2024-01-01.level0.tar": gone, "in/h-2024-01-02.level1.tar": gone}},
		{Name: "so does a master", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/e.20240101.master.tar": "1", "in/e.20240102.tar": "2", "in/e.20240103.master.tar": "3", "in/e.20240104.tar": "4", "in/e.20240105.tar": "5",
				"in/db-master-20240101": "6", "in/db-20240102": "7", "in/db-20240103": "8"},
			Changes: files{"in/e.20240101.master.tar": gone, "in/e.20240102.tar": gone, "in/db-20240102": gone}},
		{Name: "a dump has failed", Job: `steps: [{keep: {last: 1, by: name}}, delete]`, Files: files{"in/db-2024-01-01": strings.Repeat("x", 2000), "in/db-2024-01-02": "error"},
			Notes: []string{"tiny_backup in/db-2024-01-02"}},
		{Name: "a company is no increment", Job: `steps: [{keep: 1}, delete]`, Files: files{"in/acme-inc-1": "1", "in/acme-inc-2": "2"}, Changes: files{"in/acme-inc-1": gone}},
		{Name: "a month's name", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/db_31_Dec_2023": "1", "in/db_01_Jan_2024": "2"}, Changes: files{"in/db_31_Dec_2023": gone}},
		{Name: "unless per says", Job: `steps: [{keep: {last: 1, per: ext}}, delete]`, Files: files{"in/a.gz": "1", "in/b.gz": "2", "in/a.xz": "3"}, Changes: files{"in/a.gz": gone}},
		{Name: "a size", Job: `steps: [{keep: {daily: 7, size: 9B, by: name}}, {delete: now}]`, Files: three, Changes: files{"in/db-2024-01-01": gone},
			Then: &jobtest.Case{Files: files{"in/db-2024-01-04": "dddddddddd"}, Changes: files{"in/db-2024-01-02": gone, "in/db-2024-01-03": gone}}},
		{Name: "a file with no date is left alone", Job: `steps: [{keep: {last: 1, by: name, per: dir}}, delete]`,
			Files: files{"in/db-2024-01-01": "1", "in/db-2024-01-02": "2", "in/latest": "3"}, Changes: files{"in/db-2024-01-01": gone}, Notes: []string{"missing_value in/latest: .*no date"}},
		{Name: "one from the future takes no place", Job: `steps: [{keep: {last: 1, by: name}}, delete]`,
			Files: files{"in/db-2024-01-01": "1", "in/db-2024-01-02": "2", "in/db-2099-01-01": "3"}, Changes: files{"in/db-2024-01-01": gone}},
		{Name: "nor does a failed backup that has a checksum", Job: `steps: [{keep: 1}, delete]`,
			Files: files{"in/1.tar": "1", "in/2.tar": "2", "in/3.tar": "", "in/3.tar.sha256": "x"}, Changes: files{"in/1.tar": gone}},
		{Name: "a set is one backup", Job: `steps: [{keep: 1}, delete]`,
			Files:   files{"in/a1.7z.001": "1", "in/a1.7z.002": "2", "in/a2.7z.001": "3", "in/a2.7z.002": "4", "in/b1.tar": "5", "in/b1.tar.sha256": "6", "in/b2.tar": "7", "in/b2.tar.sha256": "8"},
			Changes: files{"in/a1.7z.001": gone, "in/a1.7z.002": gone, "in/b1.tar": gone, "in/b1.tar.sha256": gone}},
		{Name: "also where keep is given only a part of it", Job: `steps: [{keep: 1, when: ext == "tar"}, delete]`,
			Files: files{"in/b1.tar": "5", "in/b2.tar": "7", "in/b2.tar.sha256": "8"}, Changes: files{"in/b1.tar": gone}},
		{Name: "whole folders", Job: "targets: folders\nsteps: [{keep: {size: 3B, by: name}}, {delete: now}]",
			Files: files{"in/2024-01-01/a/x": "1", "in/2024-01-02/x": "2", "in/2024-01-03/x": "3", "in/2024-01-03/a/y": "4"}, Changes: files{"in/2024-01-01/a/x": gone}},
		{Name: "what a used job keeps stays kept", Job: `steps: [{use: policy.yaml}, delete]`,
			Files: files{"policy.yaml": "steps: [{keep: 1}]", "in/1": "1", "in/2": "2"}, Changes: files{"in/1": gone}},
		{Name: "nothing replaces a kept file", Job: `steps: [{keep: 1}, {rename: {pattern: "2", on_conflict: replace}}]`,
			Files: files{"in/1": "1", "in/2": "2"}, Notes: []string{"conflict in/1: .*kept by an earlier step"}},
		{Name: "two tiers", Job: `steps: [{keep: 1}, compress, {keep: 1}, delete]`, Files: files{"in/1.log": "1", "in/2.log": "2", "in/3.log": "3"},
			Changes: files{"in/1.log": gone, "in/2.log": gone, "in/2.log.gz": anything}},
		{Name: "no job takes what is held", Job: "recursive: true\nhidden: true\nsteps: [{delete: now}]", Files: files{"in/.filemill-held-1/0_a": "1", "in/.b": "2"}, Changes: files{"in/.b": gone}},
		{Name: "no policy", Job: `steps: [{keep: {last: 0}}, delete]`, Refused: "keep needs something to keep"},
		{Name: "a size with no unit", Job: `steps: [{keep: {size: 50}}, delete]`, Refused: "not a size"},
		{Name: "months or minutes", Job: `steps: [{delete: 6m}]`, Refused: "not an age"},
		{Name: "no time", Job: `steps: [{delete: 0d}]`, Refused: "write now"},
	})
}

func TestEdit(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "later steps read the new text", Job: `steps: [{edit: {replace: {old: new}}}, {copy: ../out/}]`, Files: files{"in/a": "old\n", "in/b": "old\x00"},
			Changes: files{"in/a": "new\n", "out/a": "new\n", "out/b": "old\x00"}},
		{Name: "a file that would be edited again", Job: `steps: [{edit: {replace: {old: older, x: y}}}]`, Files: files{"in/a": "old", "in/b": "x"},
			Changes: files{"in/b": "y"}, Notes: []string{"unstable in/a: each run would rewrite it again"}},
		{Name: "a project is edited, and its .git is not", Job: "recursive: true\nhidden: true\nsteps: [{edit: {replace: {main: trunk}}}]",
			Files: files{"in/p/.git/HEAD": "main", "in/p/a": "main"}, Changes: files{"in/p/a": "trunk"}, Notes: []string{"in_whole in/p/.git"}},
		{Name: "nothing to replace", Job: `steps: [edit]`, Refused: "edit needs replace"},
	})
}
