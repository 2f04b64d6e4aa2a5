package app_test

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var resticSeeds = flag.Uint64("restic-seeds", 1, "how many seeds TestKeepAgreesWithRestic tries")

// TestKeepAgreesWithRestic gives the same random dates to files and to snapshots, and the same random policies to both programs.
func TestKeepAgreesWithRestic(t *testing.T) {
	if _, err := exec.LookPath("restic"); err != nil {
		t.Skip("restic is not installed")
	}
	repository := newRepository(t)
	for seed := *firstSeed; seed < *firstSeed+*resticSeeds; seed++ {
		w, d := newWorld(t), dice{rand.New(rand.NewPCG(seed, 3))}
		repository.empty()
		for _, series := range []string{"a", "b", "c", "d", "e", "f"} {
			// It starts near a new year, whose first week may begin in the old one.
			at := time.Date(2019+d.IntN(6), 1, 1+d.IntN(12), 12, 0, 0, 0, time.UTC)
			for range 40 {
				at = at.Add(-time.Duration(1+d.IntN(pick(d, 300, 2000, 2000, 9000, 60000, 300000))) * time.Minute)
				w.write(filepath.Join("in", series+at.Format("-20060102-1504")), []byte("x"), at)
				repository.add(series, at)
			}
		}
		for range 3 {
			policy, flags := object{}, []string{}
			for len(policy) == 0 {
				for _, rule := range []string{"last", "daily", "weekly", "monthly", "yearly"} {
					if n := 1 + d.IntN(9); !d.oneIn(3) {
						policy[rule], flags = n, append(flags, fmt.Sprintf("--keep-%s=%d", rule, n))
					}
				}
			}
			var got []string
			for _, op := range w.plan(w.newApp(), spelled(object{"input": "../in", "timezone": "UTC", "steps": list{object{"keep": policy}, "delete"}})).Ops {
				got = append(got, op.From.Name)
			}
			if want := repository.forgets(flags); len(want) == 0 || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Errorf("seed %d, %v: keep lets go of\n%v\nand restic of\n%v", seed, policy, got, want)
			}
		}
	}
}

// repository is one of restic's. Each command takes half a second, so the test writes the snapshots itself, in restic's documented format.
type repository struct {
	t   *testing.T
	dir string
	key struct {
		Encrypt []byte
		MAC     struct{ K, R []byte }
	}
}

func newRepository(t *testing.T) *repository {
	r := &repository{t: t, dir: t.TempDir()}
	r.restic("init")
	must(t, json.Unmarshal(r.restic("cat", "masterkey"), &r.key))
	return r
}

func (r *repository) restic(args ...string) []byte {
	var complaint strings.Builder
	cmd := exec.CommandContext(r.t.Context(), "restic", append([]string{"--repo", r.dir, "--no-cache", "--quiet"}, args...)...)
	cmd.Env, cmd.Stderr = []string{"RESTIC_PASSWORD=test", "TZ=UTC", "HOME=" + r.dir}, &complaint
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("restic %v: %v\n%s", args, err, &complaint)
	}
	return out
}

func (r *repository) empty() {
	must(r.t, os.RemoveAll(filepath.Join(r.dir, "snapshots")))
	must(r.t, os.Mkdir(filepath.Join(r.dir, "snapshots"), 0o700))
}

// add writes a snapshot: a nonce, its JSON under AES-CTR, and the Poly1305-AES of that.
func (r *repository) add(host string, at time.Time) {
	text := []byte(spelled(object{"time": at, "hostname": host, "paths": list{"/x"}, "tree": strings.Repeat("1", 64)}))
	digest := sha256.Sum256(text)
	nonce, pad := digest[:16], make([]byte, 16)
	block, err := aes.NewCipher(r.key.Encrypt)
	must(r.t, err)
	cipher.NewCTR(block, nonce).XORKeyStream(text, text)
	block, err = aes.NewCipher(r.key.MAC.K)
	must(r.t, err)
	block.Encrypt(pad, nonce)
	file := slices.Concat(nonce, text, poly1305(text, r.key.MAC.R, pad))
	must(r.t, os.WriteFile(filepath.Join(r.dir, "snapshots", fmt.Sprintf("%x", sha256.Sum256(file))), file, 0o600))
}

func poly1305(message, key, pad []byte) []byte {
	reversed := func(b []byte) []byte { b = slices.Clone(b); slices.Reverse(b); return b }
	number := func(b []byte) *big.Int { return new(big.Int).SetBytes(reversed(b)) }
	clamp, _ := new(big.Int).SetString("0ffffffc0ffffffc0ffffffc0fffffff", 16)
	prime, _ := new(big.Int).SetString("3fffffffffffffffffffffffffffffffb", 16)
	factor, sum := clamp.And(clamp, number(key)), new(big.Int)
	for part := range slices.Chunk(message, 16) {
		sum.Add(sum, number(append(part, 1))).Mul(sum, factor).Mod(sum, prime)
	}
	return reversed(sum.Add(sum, number(pad)).FillBytes(make([]byte, 17)))[:16]
}

// forgets returns the names of the files whose snapshots a policy would remove, in order.
func (r *repository) forgets(policy []string) (names []string) {
	type snapshot struct{ Time time.Time }
	var groups []struct {
		Host    string
		Remove  []snapshot
		Reasons []struct {
			Snapshot snapshot
			Matches  []string
		}
	}
	must(r.t, json.Unmarshal(r.restic(append([]string{"forget", "--dry-run", "--json"}, policy...)...), &groups))
	for _, group := range groups {
		for _, kept := range group.Reasons { // Later versions of restic also keep the oldest snapshot, while a count is not used up.
			if !slices.ContainsFunc(kept.Matches, func(why string) bool { return !strings.HasPrefix(why, "oldest") }) {
				group.Remove = append(group.Remove, kept.Snapshot)
			}
		}
		for _, gone := range group.Remove {
			names = append(names, group.Host+gone.Time.Format("-20060102-1504"))
		}
	}
	slices.Sort(names)
	return names
}
