package analyze_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

// A timeline read under one policy gives the stop that a second read under another limit finds.
func TestTimelineReplaysAnotherLimit(t *testing.T) {
	readDemo := func(settings ...string) *analyze.Run {
		policy := analyze.DefaultPolicy()
		if err := policy.Set(settings...); err != nil {
			t.Fatal(err)
		}
		run, err := analyze.Read(bytes.NewReader(fixtures.Log("demo")), analyze.ReadOptions{Policy: policy})
		if err != nil {
			t.Fatal(err)
		}
		return run
	}
	timeline := readDemo().Timeline()
	for _, c := range []struct {
		gate   string
		unit   analyze.Unit
		limit  float64
		writes int
	}{
		{"loop", analyze.Count, 3, 0}, {"steps", analyze.Count, 2, 1}, {"cost", analyze.Dollars, 1.5, 0}, {"time", analyze.Seconds, 250, 0},
	} {
		want := readDemo(c.gate + "=" + c.unit.Spell(c.limit)).Report().Stops[0]
		highs := timeline.Tasks[0].Highs[slices.Index(analyze.GateNames(), c.gate)]
		high := highs[slices.IndexFunc(highs, func(h analyze.High) bool { return h.Value >= c.limit })]
		step := timeline.Steps[high.Step-1]
		seconds := *step.After.Seconds
		if c.unit == analyze.Seconds {
			seconds += min(high.Value-c.limit, *step.Own.Seconds)
		}
		if high.Step != want.Step || *high.Call != *want.Call || *step.After.CostUSD != *want.Saved.CostUSD ||
			math.Abs(seconds-*want.Saved.Seconds) > 1e-3 || step.WritesAfter != c.writes || want.Lost.Writes != c.writes {
			t.Errorf("%s: step %d saves %s and %vs, and loses %d writes; want step %d, %s, %vs and %d",
				c.gate, high.Step, step.After, seconds, step.WritesAfter, want.Step, want.Saved, *want.Saved.Seconds, c.writes)
		}
	}
}
