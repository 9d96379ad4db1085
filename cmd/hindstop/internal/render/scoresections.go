package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

// What a score shows before the rest is folded.
const shownRuns, shownRunsOfLesserUnit, shownRows, shownLesserRows = 5, 2, 5, 3

// A section is one table of a score, in any format. Its text is not yet escaped.
type section struct {
	title  string
	header []string // see [page.table]
	rows   [][]string
	files  bool // the last column holds paths
	folded int
	note   string
}

// sections returns those that have something to say, the most pressing first.
func (s *Score) sections() []section {
	sum := s.Summary
	all := []section{
		s.unreadable(), s.worst(), s.spend(),
		s.groups("Tools that loop", "tool", "loops cost", sum.Tools, shownRows),
		s.groups("Causes of loops", "cause", "loops cost", sum.Causes, shownRows),
		s.groups("Other findings", "finding", "", sum.Findings, len(sum.Findings)),
		s.samePlaces(), s.falseStops(), s.outliers(), s.gates(), s.unusedOutcomes(), s.damaged(), s.copies(),
	}
	return slices.DeleteFunc(all, func(sec section) bool { return len(sec.rows) == 0 })
}

// fold keeps the first rows of a section.
func (s *Score) fold(sec section, limit int) section {
	if !s.All && len(sec.rows) > limit {
		sec.rows, sec.folded = sec.rows[:limit], len(sec.rows)-limit
	}
	return sec
}

func (s *Score) unreadable() section {
	sec := section{title: "Unreadable", header: []string{"why", "log"}, files: true}
	for _, u := range s.Unreadable {
		sec.rows = append(sec.rows, []string{u.Error, u.File})
	}
	return s.fold(sec, shownRows)
}

func (s *Score) spend() section {
	sec := section{title: "Spend", header: []string{"", ">runs", ">spent", ">avoidable", ">share"}}
	var notes []string
	apportioned := 0
	for _, spend := range s.Summary.Spend {
		sec.rows = append(sec.rows, []string{
			measuredBy(spend.Unit), strconv.Itoa(spend.Runs), spend.Unit.FormatSpend(spend.Spent),
			spend.Unit.FormatSpend(spend.Avoidable), percentage(&spend.AvoidablePercent),
		})
		if apportioned += spend.ApportionedRuns; spend.EstimatedRuns > 0 {
			notes = append(notes, fmt.Sprintf("The cost of %s is estimated from tokens.", plural(spend.EstimatedRuns, "run")))
		}
	}
	if apportioned > 0 {
		notes = append(notes, fmt.Sprintf("The saving in %s is apportioned: the log has only a total.", plural(apportioned, "run")))
	}
	sec.note = strings.Join(notes, " ")
	return sec
}

// worst lists the stopped runs of each unit, since no unit can be ranked against another; without any, the warned ones.
func (s *Score) worst() section {
	sec := section{title: "Worst runs", header: runHeader, files: true}
	wanted, limit, shown := analyze.Stopped, shownRuns, 0
	if s.Summary.Stopped == 0 {
		sec.title, wanted = "Runs with warnings", analyze.Warned
	}
	for i, run := range s.Summary.Ranking[:s.Summary.Runs] {
		if i > 0 && run.Unit != s.Summary.Ranking[i-1].Unit {
			limit, shown = shownRunsOfLesserUnit, 0
		}
		switch {
		case run.Verdict == wanted && shown < limit, run.Verdict != analyze.Healthy && s.All:
			sec.rows, shown = append(sec.rows, runRow(run)), shown+1
		case run.Verdict == wanted:
			sec.folded++
		}
	}
	return sec
}

var runHeader = []string{">avoidable", ">spent", ">score", "why", "log"}

func runRow(run analyze.Standing) []string {
	saved := run.Unit.Format(run.Avoidable)
	if run.Avoidable > 0 && run.Unit != analyze.Count && approximate(run.Report) {
		saved = "~" + saved
	}
	return []string{saved, run.Unit.FormatSpend(run.Spent), strings.TrimSuffix(percentage(run.Score), "%"), reasonOf(run), placeOf(run)}
}

func (s *Score) groups(title, name, cost string, groups []analyze.Group, limit int) section {
	const nameWidth = 22
	sec := section{title: title, header: []string{name, ">runs", ">stopped"}}
	if cost != "" {
		sec.header = append(sec.header, cost)
	}
	for _, g := range groups {
		row := []string{fit(g.Name, nameWidth), strconv.Itoa(g.Runs), strconv.Itoa(g.Stopped), g.Cost.String()}
		sec.rows = append(sec.rows, row[:len(sec.header)])
	}
	return s.fold(sec, limit)
}

func (s *Score) samePlaces() section {
	sec := section{
		title: "Stopped at the same place", header: []string{">runs", "place", "costliest log"}, files: true,
		note: "One cure serves each group. Restarts that stop alike need a clearer task, not a higher limit.",
	}
	for _, g := range s.Summary.SamePlace {
		sec.rows = append(sec.rows, []string{strconv.Itoa(g.Runs), g.Name, g.Files[0]})
	}
	return s.fold(sec, shownLesserRows)
}

func (s *Score) falseStops() section {
	sec := section{title: "Successes that the policy would have cut short", header: runHeader, files: true}
	for _, run := range s.Summary.Ranking[:s.Summary.Runs] {
		if run.FalseStop {
			sec.rows = append(sec.rows, runRow(run))
		}
	}
	return s.fold(sec, shownLesserRows)
}

func (s *Score) outliers() section {
	sec := section{title: "Spend far above the model's other runs", header: []string{">spent", ">times median", "verdict", "log"}, files: true}
	runs := slices.DeleteFunc(slices.Clone(s.Summary.Ranking), func(run analyze.Standing) bool { return run.TimesMedian == nil })
	slices.SortStableFunc(runs, func(a, b analyze.Standing) int { return cmp.Compare(*b.TimesMedian, *a.TimesMedian) })
	for _, run := range runs {
		sec.rows = append(sec.rows, []string{run.Unit.FormatSpend(run.Spent), fmt.Sprintf("%.0f", *run.TimesMedian), string(run.Verdict), run.File})
	}
	return s.fold(sec, shownLesserRows)
}

func (s *Score) gates() section {
	sec := section{title: "Gates", header: []string{"gate", "action", ">fired", ">of runs", ">rate", ">stopped"}}
	if s.Summary.Graded > 0 {
		sec.header = append(sec.header, ">on successes")
	}
	var quiet, blind []string
	for _, g := range s.Summary.Gates {
		switch {
		case g.Fired > 0 || s.All:
			sec.rows = append(sec.rows, []string{
				g.Name, cmp.Or(string(g.Action), "mixed"), strconv.Itoa(g.Fired), strconv.Itoa(g.Runs),
				percentage(g.FiredPercent), strconv.Itoa(g.Stopped), strconv.Itoa(g.FiredOnSuccess),
			}[:len(sec.header)])
		case g.Runs > 0:
			quiet = append(quiet, g.Name)
		default:
			blind = append(blind, g.Name)
		}
	}
	if quiet != nil {
		sec.note = "Never fired: " + strings.Join(quiet, ", ") + ". "
	}
	if blind != nil {
		sec.note += "No limit or no data: " + strings.Join(blind, ", ") + "."
	}
	return sec
}

func (s *Score) unusedOutcomes() section {
	sec := section{title: "Outcomes that grade no log", header: []string{"row"}}
	for _, message := range s.Unused {
		sec.rows = append(sec.rows, []string{message})
	}
	return s.fold(sec, shownLesserRows)
}

func (s *Score) damaged() section {
	sec := section{title: "Damage or doubt", header: []string{"first warning", "log"}, files: true}
	for _, run := range s.Summary.Ranking[:s.Summary.Runs] {
		if warnings := run.Report.Warnings; s.All && len(warnings) > 0 {
			sec.rows = append(sec.rows, []string{warnings[0].Message, run.File})
		}
	}
	return sec
}

func (s *Score) copies() section {
	sec := section{title: "Counted once", header: []string{"what", "log"}, files: true}
	for _, run := range s.Summary.Ranking {
		if s.All && run.CopyOf != nil {
			sec.rows = append(sec.rows, []string{"a copy of " + *run.CopyOf, run.File})
		} else if s.All && run.SharesWith != nil {
			sec.rows = append(sec.rows, []string{"history shared with " + *run.SharesWith, run.File})
		}
	}
	return sec
}
