package retention

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestSize(t *testing.T) {
	for _, c := range []struct {
		name   string
		policy Policy
		sizes  []int64 // of one item a day, the newest first
		want   string  // k for each that is kept
	}{
		{"alone it keeps what fits", Policy{Size: 10}, []int64{4, 6, 1}, "kk-"},
		{"nothing older than the first that does not fit", Policy{Size: 10}, []int64{7, 4, 1}, "k--"},
		{"one that may have broken off does not push out the one before", Policy{Size: 10}, []int64{4, 7, 8}, "kk-"},
		{"nor does it after an empty one", Policy{Last: 3, Size: 10}, []int64{0, 4, 7, 8}, "kkk-"},
		{"the next that is whole does", Policy{Size: 10}, []int64{7, 4, 7}, "k--"},
		{"it adds nothing to the counts", Policy{Last: 1, Size: 10}, []int64{1, 1}, "k-"},
		{"only what is kept counts", Policy{Monthly: 2, Size: 10}, []int64{5, 99, 5}, "k-k"},
		{"the newest stays, however large", Policy{Last: 3, Size: 10}, []int64{11, 1}, "k-"},
		{"so does the newest with data", Policy{Last: 2, Size: 10}, []int64{0, 0, 0, 11, 1}, "k--k-"},
		{"an empty file takes no place", Policy{Monthly: 2}, []int64{1, 1, 0, 1}, "k--k"},
		{"tiny ones do not push out real ones", Policy{Last: 2}, []int64{20, 20, 20, 1800, 1800, 1800}, "kk-kk-"},
		{"nor once a real one has come", Policy{Last: 2}, []int64{1800, 20, 20, 1800, 1800}, "kk-k-"},
		{"nor does an empty tar", Policy{Last: 1}, []int64{10240, 512000, 512000}, "kk-"},
		{"nor a dump that broke off early", Policy{Monthly: 2}, []int64{1e5, 1e5, 4000, 1e5, 1e5}, "k-kk-"},
		{"a tiny one may be real beside a scrap", Policy{Last: 1}, []int64{20, 5000, 5000}, "kk-"},
		{"tiny ones of one size are all real", Policy{Last: 1}, []int64{10240, 10240}, "k-"},
		{"small ones do", Policy{Last: 2}, []int64{900, 200, 1800}, "kk-"},
		{"unless all are empty", Policy{Monthly: 2}, []int64{0, 0, 0, 0}, "k-k-"},
	} {
		var series []Item
		for i, size := range c.sizes {
			series = append(series, Item{time.Date(2024, 3, 2-i, 0, 0, 0, 0, time.UTC), size, size > 0})
		}
		got := ""
		for _, v := range c.policy.Judge(series) {
			got += map[bool]string{true: "k", false: "-"}[v.Kept]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLastCountsOnlyThoseThatTakeAPlace(t *testing.T) {
	if got := (Policy{Last: 1}).Judge([]Item{{}, {Size: 5, HasData: true}})[1].Why; got != "last 1 of 1" {
		t.Errorf("after an empty one, the reason is %q", got)
	}
}

func TestWhatIsKeptIsKeptAgain(t *testing.T) {
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		p := Policy{r.IntN(3), r.IntN(4), r.IntN(3), r.IntN(3), r.IntN(2), r.Int64N(30)}
		if seed%4 == 3 { // So that the guard against tiny ones decides, and not the size.
			p.Size = 0
		}
		var series, kept []Item
		for at := time.Date(2024, 1, 9, 0, 0, 0, 0, time.UTC); len(series) < 20; at = at.Add(-time.Duration(r.IntN(200)) * time.Hour) {
			size := r.Int64N(3) * r.Int64N(9) << (seed % 2 * 4 * r.Uint64N(4+seed%4/3))
			series = append(series, Item{at, size, size > 0})
		}
		for i, v := range p.Judge(series) {
			if v.Kept {
				kept = append(kept, series[i])
			}
		}
		if kept[0] != series[0] || slices.ContainsFunc(p.Judge(kept), func(v Verdict) bool { return !v.Kept }) {
			t.Fatalf("seed %d: %+v keeps %v, and then %v", seed, p, kept, p.Judge(kept))
		}
	}
}

func TestSeriesOf(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"db-2026-03-01.sql.gz", "db-2025-12-31.sql.gz"}:                                               true,
		{"app.log.9", "app.log.10"}:                                                                    true,
		{"db_01-03-2026.sql", "db_31-12-2025.sql"}:                                                     true,
		{"1700000000_2023_11_14_16.5.tar", "1800000000_2027_01_15_17.0.tar"}:                           true,
		{"db1-20260301.sql", "db1-20260302.sql"}:                                                       true,
		{"db1-20260301.sql", "db2-20260301.sql"}:                                                       false,
		{"10.0.0.1_2026-03-01.cfg", "10.0.0.2_2026-03-01.cfg"}:                                         false,
		{"2026-03-01-web1.tar", "2026-03-01-web2.tar"}:                                                 false,
		{"pg-5432-2026-03-01.dump", "pg-5433-2026-03-01.dump"}:                                         false,
		{"db_2026-12-07_02h00m.Monday.sql", "db_2026-12-08_03h15m.Tuesday.sql"}:                        true,
		{"db-2026-03-01T0200-17.sql", "db-2026-03-01T0200-18.sql"}:                                     false,
		{"pg14_main_1798086400.tar", "pg16_main_1798086400.tar"}:                                       false,
		{"pg14_main_1798086400.tar", "pg14_main_1798172800.tar"}:                                       true,
		{"db1.sql.1.gz", "db2.sql.1.gz"}:                                                               false,
		{"db1.sql.1.gz", "db1.sql.12.gz"}:                                                              true,
		{"db1_011226.sql", "db2_011226.sql"}:                                                           false,
		{"1_01-12-2026.sql", "2_01-12-2026.sql"}:                                                       false,
		{"db1-Monday.sql", "db2-Monday.sql"}:                                                           false,
		{"db1-Monday.sql", "db1-Tuesday.sql"}:                                                          true,
		{"db_01-12-26_023000.sql", "db_02-12-26_140501.sql"}:                                           true,
		{"app-1.2.3.tar", "app-2.0.11.tar"}:                                                            true,
		{"dump1.7z.001", "dump2.7z.001"}:                                                               true,
		{"shard-1-7.tar", "shard-2-7.tar"}:                                                             false,
		{"shard-1-7.tar", "shard-1-8.tar"}:                                                             true,
		{"db1.3.gz", "db2.3.gz"}:                                                                       false,
		{"db-2026-03.tar", "db-2025-12.tar"}:                                                           true,
		{"db-01-March-2026.tar", "db-28-February-2025.tar"}:                                            true,
		{"db-2026-03-01.sql", "www-2026-03-01.sql"}:                                                    false,
		{"cust_100231_2026-12-01.sql", "cust_100232_2026-12-01.sql"}:                                   false,
		{"cust_100231_2026-12-01.sql", "cust_100231_2026-12-02.sql"}:                                   true,
		{"pg-2026-12-01-5431.sql", "pg-2026-12-01-5432.sql"}:                                           false,
		{"2026-12-01_vm_101.tar", "2026-12-01_vm_102.tar"}:                                             false,
		{"2026-12-01_101.tar", "2026-12-01_102.tar"}:                                                   false,
		{"2026-12-01_0230_101.tar", "2026-12-01_0230_102.tar"}:                                         false,
		{"2026-12-01_0230_101.tar", "2026-12-02_1431_101.tar"}:                                         true,
		{"2026-12-01_10.0.0.1.cfg", "2026-12-01_10.0.1.1.cfg"}:                                         false,
		{"10.0.0.1.cfg", "10.0.0.2.cfg"}:                                                               false,
		{"10.0.0.1.cfg.1", "10.0.0.1.cfg.2"}:                                                           true,
		{"2026-12-01_ubuntu-22.04.img", "2026-12-01_ubuntu-24.04.img"}:                                 false,
		{"261201_vm_101.tar", "261201_vm_102.tar"}:                                                     false,
		{"cust_100231_7.tar", "cust_100232_7.tar"}:                                                     false,
		{"cust_100231_261201.sql", "cust_100232_261201.sql"}:                                           false,
		{"cust_10023_261201.sql", "cust_10023_261202.sql"}:                                             true,
		{"2026-03-vm-101.tar", "2026-03-vm-102.tar"}:                                                   false,
		{"db-01-Dec-2026.sql", "db-14-Jan-2027.sql"}:                                                   true,
		{"db-14Dec2026.sql", "db-2Jan2027.sql"}:                                                        true,
		{"db-2026-Dec-14.sql", "db-2027-Jan-03.sql"}:                                                   true,
		{"mail_Mon_Dec_14_2026.tgz", "mail_Fri_Jan_1_2027.tgz"}:                                        true,
		{"jan-2026-03-01.tar", "mar-2026-03-01.tar"}:                                                   false,
		{"db-2026-W09.tar", "db-2026-W10.tar"}:                                                         true,
		{"db-2026-03-01_09.sql", "db-2026-03-01_23.sql"}:                                               true,
		{"db-2026030109.sql", "db-2026030223.sql"}:                                                     true,
		{"db_261201_0230.sql", "db_261202_1400.sql"}:                                                   true,
		{"db-2026-03-01T02:00:00.123+01:00.7z", "db-2026-07-01T14:30:59.987+02:00.7z"}:                 true,
		{"db_2026-03-01_2026-03-07.csv", "db_2026-03-08_2026-03-14.csv"}:                               true,
		{"vzdump-qemu-101-2026_12_01-02_00_01.vma.zst", "vzdump-qemu-101-2026_12_02-02_00_07.vma.zst"}: true,
		{"vzdump-qemu-101-2026_12_01-02_00_01.vma.zst", "vzdump-qemu-102-2026_12_01-02_00_01.vma.zst"}: false,
		{"app-v1.2.zip", "app-v1.10.zip"}:                                                              true,
		{"backup7.tar.bz2", "backup12.tar.bz2"}:                                                        true,
		{"db Mon Dec 14 02:00:01 UTC 2026.gz", "db Fri Jan  1 14:00:02 UTC 2027.gz"}:                   true,
		{"db 2026-03-01 at 2.00.01 AM", "db 2026-03-02 at 11.30.00 PM"}:                                true,
	} {
		if (SeriesOf(pair[0]) == SeriesOf(pair[1])) != same {
			t.Errorf("%q are of one series: want %t", pair, same)
		}
	}
}

// TestSeriesOfManyNames puts a number that names a host on either side of a stamp.
func TestSeriesOfManyNames(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	layouts := []string{"2006-01-02", "20060102", "2006_01_02-15_04_05", "20060102T150405Z", "2006-01-02_1504", "02.01.2006", "02-Jan-2006", "2006-01-02_15h04m.Monday", "January 2 2006"}
	for range 3000 {
		layout, shape := layouts[r.IntN(len(layouts))], []string{"db-%[1]d-%[2]s.sql", "%[1]d_%[2]s.7z", "%[2]s_vm_%[1]d.tar.bz2", "shard-%[1]d-7_%[2]s"}[r.IntN(4)]
		name := func(host int) string {
			return fmt.Sprintf(shape, host, time.Unix(1_600_000_000+r.Int64N(300_000_000), 0).UTC().Format(layout))
		}
		host := r.IntN(1 << (1 + r.IntN(20)))
		if one, next, other := name(host), name(host), name(host+1); SeriesOf(one) != SeriesOf(next) || SeriesOf(one) == SeriesOf(other) {
			t.Errorf("%s and %s are one series, and %s is another", one, next, other)
		}
	}
}

func TestDateIn(t *testing.T) {
	for name, want := range map[string]string{
		"db-2026-03-01.sql": "2026-03-01 00:00:00", "db1_20260301T0230": "2026-03-01 02:30:00", "2026_03_01-14h05m09": "2026-03-01 14:05:09",
		"20260301140509.tar": "2026-03-01 14:05:09", "a-2026030114": "2026-03-01 14:00:00", "a-2026-03-01-99": "2026-03-01 00:00:00",
		"pg14_1772332200.tar": "2026-03-01 02:30:00", "1772332200123": "2026-03-01 02:30:00", "db-2026-02-30": "", "db-01-03-2026": "", "120260301": "", "latest": "",
	} {
		if got, ok := DateIn(name, time.UTC); ok != (want != "") || ok && got.Format(time.DateTime) != want {
			t.Errorf("%s: got %v, want %q", name, got, want)
		}
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"500B": 500, "2k": 2048, "1.5 GB": 3 << 29, "1TiB": 1 << 40, "50": 0, "0GB": 0, "1,5GB": 0, "-1MB": 0, "99999999TB": 0} {
		if got, err := ParseSize(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func FuzzNamesAndSizes(f *testing.F) {
	f.Add("db1-2026-03-01T02:00.sql")
	f.Add("1.5GB")
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := ParseSize(text); (err == nil) != (n > 0) {
			t.Errorf("%q is %d bytes: %v", text, n, err)
		}
		if _, dated := DateIn(text, time.UTC); dated && SeriesOf(text) == text {
			t.Errorf("the date in %q is not masked", text)
		}
	})
}
