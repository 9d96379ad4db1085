package analyze

import (
	"slices"
)

// Summarize sums up reports, which it does not change. Their order does not matter.
func Summarize(reports []*Report) *Summary {
	s := &Summary{Policies: []string{}, Ranking: []Standing{}}
	all := rankRuns(reports)
	runs := all
	if i := slices.IndexFunc(all, func(e *scoredRun) bool { return e.CopyOf != nil }); i >= 0 {
		runs = all[:i]
	}
	s.Runs, s.Copies = len(runs), len(all)-len(runs)
	markOutliers(runs)
	for _, e := range runs {
		s.count(e)
	}
	slices.Sort(s.Policies)
	s.Policies = slices.Clone(slices.Compact(s.Policies))
	s.Spend, s.Gates = spendByUnit(runs), gateRates(runs)
	s.Causes = loopGroups(runs, func(l *Loop) string { return string(l.Cause) })
	s.Tools = loopGroups(runs, func(l *Loop) string { return orZero(l.Tool) })
	s.Findings, s.SamePlace = findingGroups(runs), samePlaces(runs)
	for _, e := range all {
		s.Ranking = append(s.Ranking, e.Standing)
	}
	return s
}

func (s *Summary) count(e *scoredRun) {
	s.Healthy += one(e.Verdict == Healthy)
	s.Warned += one(e.Verdict == Warned)
	s.Stopped += one(e.Verdict == Stopped)
	s.Damaged += one(len(e.Report.Warnings) > 0)
	s.Blank += one(e.Report.Totals.Steps == 0)
	s.LostWork += one(slices.ContainsFunc(e.stops, Stop.losesWork))
	s.Graded += one(e.Report.Outcome != "")
	s.Successes += one(e.Report.Outcome == Success)
	s.FalseStops += one(e.FalseStop)
	if e.Report.Policy != "" {
		s.Policies = append(s.Policies, e.Report.Policy)
	}
}

func spendByUnit(runs []*scoredRun) []Spend {
	spend := make([]Spend, len(spendUnits))
	for _, e := range runs {
		if e.Spent == 0 {
			continue
		}
		s := &spend[unitRank(e.Unit)]
		s.Unit, s.Runs = e.Unit, s.Runs+1
		s.Spent, s.Avoidable = rounded(s.Spent+e.Spent), rounded(s.Avoidable+e.Avoidable)
		s.AvoidablePercent = percent(s.Avoidable, s.Spent)
		s.EstimatedRuns += one(e.Unit == Dollars && e.Report.Totals.CostSource == CostEstimated)
		s.ApportionedRuns += one(e.Unit != Count && e.Avoidable > 0 && e.Report.Saved.Apportioned)
	}
	return slices.DeleteFunc(spend, func(s Spend) bool { return s.Runs == 0 })
}

func gateRates(runs []*scoredRun) []GateRate {
	rates, places := []GateRate{}, map[string]int{}
	for _, e := range runs {
		for _, g := range e.Report.Gates {
			i, ok := places[g.Name]
			if !ok {
				i, places[g.Name] = len(rates), len(rates)
				rates = append(rates, GateRate{Name: g.Name, Action: g.Action})
			}
			rates[i].count(e, g)
		}
	}
	for i := range rates {
		if r := &rates[i]; r.Runs > 0 {
			r.FiredPercent = new(percent(float64(r.Fired), float64(r.Runs)))
		}
	}
	return rates
}

func (r *GateRate) count(e *scoredRun, g Gate) {
	if r.Action != g.Action {
		r.Action = ""
	}
	r.Runs += one(g.State == Fired || g.State == Quiet && g.Limit != nil)
	if g.State == Fired {
		r.Fired++
		r.FiredOnSuccess += one(e.Report.Outcome == Success)
		r.Stopped += one(g.Action == ActionStop && slices.ContainsFunc(e.stops, func(s Stop) bool { return slices.Contains(s.Gates, g.Name) }))
	}
}
