package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/classify"
)

// The wording that every format shares.

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// span shows "call 3" or "calls 3-9".
func span(noun string, first, last int) string {
	if first == last {
		return noun + " " + strconv.Itoa(first)
	}
	return noun + "s " + strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// approximate reports whether a run's saving in dollars or tokens is an estimate.
func approximate(r *analyze.Report) bool {
	return r.Saved.Apportioned || r.Totals.CostSource == analyze.CostEstimated
}

// runFacts sums up a run's size and spend.
func runFacts(r *analyze.Report) string {
	t := r.Totals
	facts := []string{r.Format}
	if r.Model != nil {
		facts = append(facts, *r.Model)
	}
	if t.Tasks > 1 {
		facts = append(facts, plural(t.Tasks, "task"))
	}
	facts = append(facts, plural(t.Steps, "step"), plural(t.ToolCalls, "call"))
	if tokens := t.Amount().Tokens; tokens != nil {
		facts = append(facts, analyze.Tokens.FormatSpend(float64(*tokens)))
	}
	switch {
	case t.CostUSD == nil:
		facts = append(facts, "cost unknown")
	case t.CostSource == analyze.CostEstimated:
		facts = append(facts, analyze.Dollars.Format(*t.CostUSD)+" (estimated)")
	default:
		facts = append(facts, analyze.Dollars.Format(*t.CostUSD))
	}
	if t.Seconds != nil {
		facts = append(facts, analyze.Seconds.Format(*t.Seconds))
	}
	if t.SubAgents != nil {
		facts = append(facts, "of which sub-agents "+t.SubAgents.String())
	}
	return strings.Join(facts, ", ")
}

// inAllUnits shows an amount in every unit that the log gives.
func inAllUnits(a analyze.Amount) string {
	var parts []string
	if a.CostUSD != nil {
		parts = append(parts, analyze.Dollars.Format(*a.CostUSD))
	}
	if a.Tokens != nil {
		parts = append(parts, analyze.Tokens.FormatSpend(float64(*a.Tokens)))
	}
	parts = append(parts, plural(a.Steps, "step"))
	if a.Seconds != nil {
		parts = append(parts, analyze.Seconds.Format(*a.Seconds))
	}
	if a.Apportioned {
		return strings.Join(parts, ", ") + " (apportioned from the run's total)"
	}
	return strings.Join(parts, ", ")
}

func loopPlace(l analyze.Loop) string {
	place := span("step", l.FirstStep, l.LastStep)
	if l.FirstCall != nil {
		place = span("call", *l.FirstCall, *l.LastCall)
	}
	return place + " (" + span("line", l.FirstLine, l.LastLine) + ")"
}

// loopFacts says how long a loop was, what came back and what it cost.
func loopFacts(l analyze.Loop) string {
	facts := []string{plural(l.Laps, "lap")}
	if l.Calls > 0 {
		facts = append(facts, "arguments "+string(l.Arguments))
	}
	if l.Empty > 0 {
		facts = append(facts, fmt.Sprintf("%d of %d answers empty", l.Empty, l.Calls))
	}
	if l.Failures > 0 {
		facts = append(facts, fmt.Sprintf("%d of %d calls failed", l.Failures, l.Calls))
	}
	if l.Empty+l.Failures > 0 {
		facts = append(facts, fmt.Sprintf("%d flagged as errors", l.Flagged))
	}
	text := strings.Join(facts, ", ") + ". It cost " + l.Cost.String()
	if l.Agent != nil {
		text += " in sub-agent " + *l.Agent
	}
	if l.Escaped {
		return text + ", and the agent escaped it."
	}
	return text + "."
}

// moment names a place in a run, as a reader would look for it.
func moment(call *int, step int) string {
	if call != nil {
		return "call " + strconv.Itoa(*call)
	}
	return "step " + strconv.Itoa(step)
}

func stopPlace(s analyze.Stop) string {
	return fmt.Sprintf("%s (line %d), by %s; exit: %s.", moment(s.Call, s.Step), s.Line, strings.Join(s.Gates, " and "), s.Exit)
}

func stopLoss(s analyze.Stop) string {
	var parts []string
	if s.Lost.Success {
		parts = append(parts, "a run that succeeded")
	}
	if s.Lost.Writes > 0 {
		parts = append(parts, fmt.Sprintf("%s (%s)", plural(s.Lost.Writes, "later write"), strings.Join(s.Lost.Files, ", ")))
	}
	if s.Lost.GreenCall != nil {
		parts = append(parts, fmt.Sprintf("a check that went green at call %d", *s.Lost.GreenCall))
	}
	switch {
	case parts != nil:
		return strings.Join(parts, "; ") + "."
	case s.Lost.ProgressSteps > 0:
		return "no write and no passing check; " + plural(s.Lost.ProgressSteps, "later step") + " found something new."
	default:
		return "nothing: no later step made progress."
	}
}

func toolCounts(t analyze.Tool) []string {
	return []string{strconv.Itoa(t.Calls), strconv.Itoa(t.Progress), strconv.Itoa(t.Empty), strconv.Itoa(t.Errors), strconv.Itoa(t.Hidden)}
}

func gateValue(g analyze.Gate, value *float64) string {
	if value == nil {
		return "-"
	}
	return g.Unit.Format(*value)
}

// gateResult says what a gate did.
func gateResult(g analyze.Gate) string {
	switch {
	case g.State == analyze.Fired:
		return moment(g.Call, *g.Step)
	case g.NearStep != nil:
		return "80% at step " + strconv.Itoa(*g.NearStep)
	case g.State == analyze.NoData:
		return "no data"
	case g.Limit == nil:
		return "no limit"
	default:
		return "quiet"
	}
}

// answerOf says what came back from a call.
func answerOf(c analyze.Call) string {
	switch c.Outcome {
	case classify.Failed:
		if c.Flagged {
			return "error: " + c.Result
		}
		return "unflagged error: " + c.Result
	case classify.Empty:
		return strings.TrimSuffix("empty: "+c.Result, ": ")
	case classify.Unanswered:
		return strings.TrimSuffix("no answer; so far: "+c.Result, "; so far: ")
	case classify.NotRun:
		return "not run"
	default:
		return cmp.Or(c.Result, "no output")
	}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
