package analyze_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/analyze"
)

// BenchmarkTuneOnUnseenHalves measures what tuning achieves, not its speed. It splits each large set of real
// runs in two by task, many times over, tunes on each half, and replays the other.
func BenchmarkTuneOnUnseenHalves(b *testing.B) {
	const splits, fewestSuccesses = 200, 45
	tables, _ := filepath.Glob(corpusDir + "/*/outcomes.csv")
	if len(tables) == 0 {
		b.Skip("the corpus of real runs is absent")
	}
	for _, table := range tables {
		verdicts, err := os.ReadFile(table)
		if err != nil || bytes.Count(verdicts, []byte(",success")) < fewestSuccesses {
			continue
		}
		b.Run(filepath.Base(filepath.Dir(table)), func(b *testing.B) {
			samples, rng := gradedSamples(b, filepath.Dir(table), string(verdicts)), rand.New(rand.NewPCG(7, 7))
			var tuned, capped replayTotals
			for range splits {
				halves := splitByTask(samples, rng)
				fits := [2]*analyze.Tuning{mustTune(b, halves[0], analyze.TuneOptions{}), mustTune(b, halves[1], analyze.TuneOptions{})}
				if fits[0].Basis != analyze.Calibrated || fits[1].Basis != analyze.Calibrated {
					continue
				}
				for i, fit := range fits {
					tuned.add(mustTune(b, halves[1-i], analyze.TuneOptions{Policy: fit.Policy()}))
					capped.add(mustTune(b, halves[1-i], analyze.TuneOptions{Policy: stepCapOf(b, fit)}))
				}
			}
			tuned.report(b, "tuned")
			capped.report(b, "cap")
		})
	}
}

func gradedSamples(b *testing.B, folder, verdicts string) (samples []*analyze.Sample) {
	for _, row := range strings.Fields(verdicts)[1:] {
		name, outcome, _ := strings.Cut(row, ",")
		log, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			b.Fatal(err)
		}
		s, err := analyze.ReadSample(bytes.NewReader(log), analyze.ReadOptions{Name: name})
		if err != nil {
			b.Fatal(err)
		}
		s.Outcome, samples = analyze.Outcome(outcome), append(samples, s)
	}
	return samples
}

func splitByTask(samples []*analyze.Sample, rng *rand.Rand) (halves [2][]*analyze.Sample) {
	sides := map[string]int{}
	for _, s := range samples {
		task, _, _ := strings.Cut(strings.Replace(s.File, "-trial", ".", 1), ".")
		if _, ok := sides[task]; !ok {
			sides[task] = rng.IntN(2)
		}
		halves[sides[task]] = append(halves[sides[task]], s)
	}
	return halves
}

func stepCapOf(b *testing.B, fit *analyze.Tuning) *analyze.Policy {
	settings, p := []string{fmt.Sprint("steps=", *fit.StepLimit)}, analyze.DefaultPolicy()
	for _, g := range fit.Gates {
		if g.Name != "steps" {
			settings = append(settings, g.Name+"=off")
		}
	}
	if err := p.Set(settings...); err != nil {
		b.Fatal(err)
	}
	return p
}

// replayTotals adds up what the starting policy of each tuning does to its runs.
type replayTotals struct{ lost, successes, saved, spent float64 }

func (r *replayTotals) add(t *analyze.Tuning) {
	r.lost, r.successes = r.lost+float64(t.Current.SuccessesStopped), r.successes+float64(t.Successes)
	r.saved, r.spent = r.saved+t.Current.Saved.Share*t.FailedSpend, r.spent+t.FailedSpend
}

func (r *replayTotals) report(b *testing.B, name string) {
	b.ReportMetric(100*r.lost/r.successes, name+"-lost-%")
	b.ReportMetric(100*r.saved/r.spent, name+"-saved-%")
}
