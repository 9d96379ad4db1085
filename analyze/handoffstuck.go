package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hindstop/hindstop/analyze/internal/gate"
	"github.com/hindstop/hindstop/analyze/internal/trace"
	"github.com/hindstop/hindstop/classify"
)

const (
	// recentSteps is how far back a loop or a failure still counts as what the agent is stuck on.
	recentSteps  = 3
	listedTries  = 8
	leadingTries = 3
)

// An obstacle is what stands in the agent's way. The zero value is none.
type obstacle struct {
	loop     *Loop
	setbacks []*trace.Call // each time that it was met, in order
}

func (o obstacle) last() *trace.Call {
	if len(o.setbacks) == 0 {
		return nil
	}
	return o.setbacks[len(o.setbacks)-1]
}

func (s *scene) findObstacle() obstacle {
	for _, found := range slices.Backward(s.task.Loops) {
		if found, ok := s.soFar(found); ok && found.LastStep >= s.step-recentSteps {
			return obstacle{new(s.loop(s.task, found)), s.setbacksOf(found)}
		}
	}
	last := s.openFailure()
	if last == nil {
		return obstacle{}
	}
	var o obstacle
	for _, c := range slices.Backward(s.calls[:len(s.calls)-len(s.after(last))]) {
		if c.Group != last.Group || c.Kind != last.Kind || c.Outcome == classify.NotRun {
			continue
		}
		if succeeded(c) {
			break
		}
		o.setbacks = append(o.setbacks, c)
	}
	slices.Reverse(o.setbacks)
	return o
}

// setbacksOf returns the calls that show a loop best: in a conflict, the objections rather than the edits.
func (s *scene) setbacksOf(l classify.Loop) []*trace.Call {
	var setbacks []*trace.Call
	if l.Cause == classify.PromptConflict {
		for _, c := range s.trace.CallsIn(l.FirstStep, l.LastStep) {
			if c.Outcome == classify.Failed {
				setbacks = append(setbacks, c)
			}
		}
	}
	if len(setbacks) < 2 {
		setbacks = nil
		for _, i := range l.Lead {
			setbacks = append(setbacks, s.trace.Calls[i])
		}
	}
	return setbacks
}

// soFar cuts a loop off at the scene's step.
func (s *scene) soFar(l classify.Loop) (classify.Loop, bool) {
	if l.LastStep <= s.step {
		return l, true
	}
	l.LastStep, l.Laps, l.Escaped = s.step, s.step-l.FirstStep+1, false
	if len(l.Calls) == 0 {
		return l, l.Laps > 1
	}
	until := func(indexes []int) []int {
		n, _ := slices.BinarySearch(indexes, s.trace.Step(s.step).Next)
		return indexes[:n]
	}
	l.Calls, l.Lead, l.Laps = until(l.Calls), until(l.Lead), 0
	for _, i := range l.Calls {
		l.Laps = max(l.Laps, int(s.trace.Calls[i].Laps))
	}
	return l, len(l.Lead) > 0 && l.Laps > 1
}

// openFailure returns the call that best shows what has not been put right, or nil.
func (s *scene) openFailure() *trace.Call {
	if s.stop != nil && gate.All[s.stop[0].Gate].Exit == gate.Failure {
		if c := s.trace.CallAt(s.stop[0].Point); c != nil && !succeeded(c) && c.Outcome != classify.NotRun {
			return c
		}
	}
	if c := s.latest(func(c *trace.Call) bool { return c.Outcome == classify.Unanswered }); c != nil && int(c.Step) == s.step {
		return c
	}
	if c := s.latest(isCheck); c != nil && c.Outcome == classify.Failed {
		return c
	}
	c := s.latest(func(c *trace.Call) bool { return c.Outcome == classify.Failed })
	if c == nil || int(c.Step) < s.step-recentSteps ||
		slices.ContainsFunc(s.after(c), func(d *trace.Call) bool { return d.Kind == c.Kind && succeeded(d) }) {
		return nil
	}
	return c
}

func (s *scene) stuckOn() []Fact {
	facts := []Fact{}
	o, last := s.obstacle, s.obstacle.last()
	if l := o.loop; l != nil {
		f := s.stepFact(l.FirstStep, "loop", string(l.Cause)+". "+l.Summary, "")
		if f.Call, f.Line = l.FirstCall, &l.FirstLine; l.Quote != nil {
			f.Quote = excerpt(*l.Quote, fullQuote)
		}
		facts = append(facts, f)
	}
	if last != nil {
		label := "answer"
		if last.Outcome == classify.Failed {
			label = "error"
		}
		facts = append(facts, callFact(last, label, `"`+shown(last, fullQuote)+`"`, resultOf(last, fullQuote)))
	}
	if o.loop != nil {
		facts = append(facts, Fact{Label: "fix", Text: strings.Join(o.loop.Fix, " ")})
	}
	if c := s.latest(isCheck); c != nil && c.Outcome == classify.Failed && (last == nil || c.ArgsKey != last.ArgsKey) {
		facts = append(facts, callFact(c, "failing", named(c), resultOf(c, fullQuote)))
	}
	if fault := s.trace.Step(s.step).Fault; fault != "" && o.loop == nil {
		facts = append(facts, s.stepFact(s.step, "error", "The model request failed", excerpt(fault, fullQuote)))
	}
	for _, f := range s.findingsSoFar() {
		facts = append(facts, Fact{f.Kind.Name, f.Summary, excerpt(f.Evidence, fullQuote), &f.Step, optional(f.Call), &f.Line})
	}
	if len(facts) == 0 {
		facts = append(facts, Fact{Label: "nothing", Text: "No loop, error or failing check is open at this step."})
	}
	if s.step == s.task.LastStep {
		facts = append(facts, Fact{Label: "ending", Text: s.task.Ending.Why})
	}
	return append(facts, s.intention()...)
}

// intention gives the agent's latest words, and its next move if the log has one.
func (s *scene) intention() []Fact {
	var facts []Fact
	for n := s.step; n >= max(s.task.FirstStep, s.step-recentSteps); n-- {
		if say := s.trace.Step(n).Say; say != "" {
			facts = append(facts, s.stepFact(n, "said", "", excerpt(say, fullQuote)))
			break
		}
	}
	if s.step == s.task.LastStep {
		return facts
	}
	if next := s.trace.CallsIn(s.step+1, s.step+1); len(next) > 0 {
		return append(facts, callFact(next[0], "next", "", shown(next[0], briefQuote)))
	}
	if say := s.trace.Step(s.step + 1).Say; say != "" {
		facts = append(facts, s.stepFact(s.step+1, "next", "", excerpt(say, briefQuote)))
	}
	return facts
}

// A try is a call that put an idea to the test, with the writes that led up to it.
type try struct {
	call   *trace.Call
	writes []*trace.Call
	times  int
}

// tries returns the different approaches to the obstacle or, if it is new, to the task.
func (s *scene) tries() []*try {
	setbacks := map[*trace.Call]bool{}
	for _, c := range s.obstacle.setbacks {
		setbacks[c] = true
	}
	var tries []*try
	var writes []*trace.Call
	seen := map[[2]uint64]*try{}
	for _, c := range s.calls {
		if len(setbacks) > 1 && c == s.obstacle.setbacks[0] {
			if tries = nil; c.Kind != classify.Run && !isCheck(c) {
				writes = nil // this call does not test them
			}
			clear(seen)
		}
		if !setbacks[c] && !isCheck(c) && c.Outcome != classify.Failed && (c.Kind != classify.Run || writes == nil) {
			if wrote(c) {
				writes = append(writes, c)
			}
			continue
		}
		key := [2]uint64{c.ArgsKey}
		for _, w := range writes {
			key[1] += w.ArgsKey
		}
		if seen[key] == nil {
			seen[key] = &try{call: c, writes: writes}
			tries = append(tries, seen[key])
		}
		seen[key].times++
		writes = nil
	}
	return tries
}

func (s *scene) tried() []Fact {
	facts, tries := []Fact{}, s.tries()
	for i, t := range tries {
		if skipped := len(tries) - listedTries; skipped > 1 && i >= leadingTries && i < leadingTries+skipped {
			if i == leadingTries {
				facts = append(facts, Fact{Label: "more", Text: fmt.Sprintf("%d others, from call %d on", skipped, t.call.Number)})
			}
			continue
		}
		text := named(t.call)
		if len(t.writes) == 1 && t.writes[0].Kind == classify.Write {
			text = named(t.writes[0]) + ", then " + text
		} else if t.writes != nil {
			text = "Changed " + names(writtenBy(t.writes)) + ", then " + text
		}
		if t.times > 1 {
			text += fmt.Sprintf(", %d times", t.times)
		}
		facts = append(facts, callFact(t.call, string(t.call.Outcome), text, resultOf(t.call, briefQuote)))
	}
	return facts
}

// escalation holds the run against the ladder: one targeted retry, one new
// approach, asking a person, and that person's decision to roll back.
func (s *scene) escalation() []Fact {
	facts := []Fact{}
	if f, ok := s.firingWith(gate.Authorization, gate.Information); ok {
		due := "A person's answer was due here"
		if gate.All[f.Gate].Exit == gate.Authorization {
			due = "A person's approval was due here"
		}
		fact := s.stepFact(int(f.Step), "ask", fmt.Sprintf("%s, for %s. %s", due, gate.All[f.Gate].Name, s.askedAfter(int(f.Step))), "")
		fact.Call, *fact.Line = s.place(f.Point)
		facts = append(facts, fact)
	}
	setbacks := s.obstacle.setbacks
	for i, rung := range []struct{ label, due string }{
		{"retry", "After the first setback, one retry aimed at its cause was due."},
		{"new-approach", "After the second, one different approach was due."},
		{"ask", "After the third, it was time to ask a person."},
	}[:min(len(setbacks), 3)] {
		did := s.askedAfter(int(setbacks[i].Step))
		if rung.label != "ask" {
			did = s.nextMove(i)
		}
		facts = append(facts, callFact(setbacks[i], rung.label, rung.due+" "+did, ""))
	}
	if l := s.obstacle.loop; l != nil && len(setbacks) == 0 {
		step := min(l.FirstStep+2, s.step)
		facts = append(facts, s.stepFact(step, "ask", "After three steps that got nowhere, it was time to tell a person. "+s.askedAfter(step), ""))
	}
	if c := s.worsened(); c != nil {
		facts = append(facts, callFact(c, "roll-back", "Tests that had passed failed here, so a person should have decided whether to roll back. "+s.askedAfter(int(c.Step)), ""))
	} else if len(setbacks) >= 3 && len(s.files) > 0 {
		facts = append(facts, callFact(s.obstacle.last(), "roll-back", "Whether to roll back is now a person's decision.", ""))
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return cmp.Compare(*a.Step, *b.Step) })
	return facts
}

// firingWith returns the earliest firing so far of a gate with one of the exits.
func (s *scene) firingWith(exits ...gate.Exit) (trace.Firing, bool) {
	for _, f := range slices.Backward(s.firings()) {
		if slices.Contains(exits, gate.All[f.Gate].Exit) {
			return f, true
		}
	}
	return trace.Firing{}, false
}

// nextMove says what the agent did between one setback and the next.
func (s *scene) nextMove(i int) string {
	setbacks := s.obstacle.setbacks
	if i+1 == len(setbacks) {
		return "It has not tried again."
	}
	this, next := setbacks[i], setbacks[i+1]
	between := s.after(this)
	switch files := writtenBy(between[:max(slices.Index(between, next), 0)]); {
	case files != nil:
		return fmt.Sprintf("It changed %s and tried again at call %d.", names(files), next.Number)
	case this.ArgsKey == next.ArgsKey:
		return fmt.Sprintf("It repeated the same call, at call %d.", next.Number)
	case this.Group == next.Group:
		return fmt.Sprintf("It called %s again with other arguments, at call %d.", next.Group, next.Number)
	default:
		return fmt.Sprintf("It turned to %s, at call %d.", next.Group, next.Number)
	}
}

func (s *scene) askedAfter(step int) string {
	for _, c := range s.trace.CallsIn(step, s.task.LastStep) {
		if c.Kind == classify.Ask {
			return fmt.Sprintf("It asked at call %d.", c.Number)
		}
	}
	if rest := s.task.LastStep - step; rest > 0 {
		return fmt.Sprintf("It went on by itself for %s.", plural(rest, "more step"))
	}
	return "The task ends there."
}

// worsened returns the first test run that passed fewer cases than the same tests had, unless they have recovered.
func (s *scene) worsened() *trace.Call {
	var worse *trace.Call
	best := map[string]int{}
	for _, c := range s.calls {
		switch t := c.Tests; {
		case t == nil || !t.Counted:
		case t.Passed < best[t.Suite] && t.Failed > 0:
			worse = cmp.Or(worse, c)
		default:
			if best[t.Suite] = t.Passed; worse != nil && worse.Tests.Suite == t.Suite {
				worse = nil
			}
		}
	}
	return worse
}
