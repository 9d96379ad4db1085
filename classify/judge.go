package classify

import (
	"path"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// A Judge assesses the steps of one run in order. The zero value is ready to use.
type Judge struct {
	masker masker
	ledger ledger
	main   agent
	others map[string]*agent
	order  []*agent // the sub-agents of the task, as they appeared

	prompt    string
	calls     int  // judged so far in the run
	requested int  // repeats that the prompt asks for
	latest    int  // the main agent's latest step in this task
	retryLaps int  // of the retries since then
	wrote     bool // since the task began or the context was compacted
}

// An agent is what is remembered of one agent in one task.
type agent struct {
	name    string
	lines   hashSet // of the results that it has had
	asked   hashSet // its calls, the views and errors that they got, and error banners
	tracker tracker
	rested  time.Time // when its latest result came
}

// SetDir tells the judge in which folder the run works, so that it can tell two spellings of a path apart.
func (jd *Judge) SetDir(dir string) {
	jd.ledger.dir = path.Clean(strings.Clone(strings.ReplaceAll(dir, `\`, "/")))
}

// StartTask forgets the task before, and takes the new one's prompt.
func (jd *Judge) StartTask(prompt string) {
	jd.ledger.reset()
	jd.main.lines.reset()
	jd.main.asked.reset()
	jd.main.tracker.reset()
	jd.others, jd.order, jd.wrote, jd.latest, jd.retryLaps = nil, nil, false, 0, 0
	jd.prompt, jd.requested, jd.main.rested = prompt, requestedRepeats(prompt), time.Time{}
}

// Nudge takes a message from a hook or the harness. One with news in it
// makes a reply without calls an answer, and not a repeat.
func (jd *Judge) Nudge(text string) {
	if jd.masker.take(text, &jd.main.lines, false).fresh > 0 {
		jd.main.tracker.talk = nil
	}
}

// Retry takes a failed model request that the log does not count as a step.
func (jd *Judge) Retry(fault string) {
	if jd.latest > 0 {
		jd.retryLaps = jd.main.tracker.retry(jd.latest, fault)
	}
}

// Compact says that the main agent's context was summarised. Reading a file
// again is then news to it, unless it has written nothing since the last time.
func (jd *Judge) Compact() {
	if jd.wrote {
		jd.main.lines.reset()
		jd.main.tracker.epoch++
	}
	jd.wrote = false
}

// Step assesses the next step.
func (jd *Judge) Step(s *Step) *Assessment {
	who := jd.agent(s.Agent)
	a := &Assessment{Step: s, Calls: make([]Judgement, len(s.Calls))}
	ran, stalled := false, false
	for i, c := range s.Calls {
		j := &a.Calls[i]
		j.Call = c
		v := jd.call(who, s, j)
		j.ArgsKey, j.ResultKey = v.args, v.result
		jd.calls++
		if j.Outcome == NotRun || j.Outcome == Unanswered {
			continue
		}
		var excused bool
		j.Laps, excused = who.tracker.visit(v, jd.requested)
		ran, stalled = true, stalled || !excused
		a.Progress = a.Progress || j.Progress
		a.Waiting = a.Waiting || v.waited
	}
	who.rested = time.Time{}
	if ran && !s.Calls[0].Result.Time.IsZero() {
		who.rested = s.End()
	}
	switch {
	case ran:
		a.Stalled = stalled && !a.Progress && !a.Waiting
	case s.Fault != "":
		a.Laps = who.tracker.fault(s.Number, s.Fault, s.Start, s.End())
	case len(s.Calls) == 0 && !s.Interrupted:
		a.Laps = who.tracker.reply(s)
		a.Stalled = a.Laps > 1 && !s.Garbled // one reply without a call is how agents answer and plan
	}
	if who == &jd.main {
		a.Laps, jd.retryLaps, jd.latest = max(a.Laps, jd.retryLaps), 0, s.Number
	}
	return a
}

func (jd *Judge) agent(name string) *agent {
	if name == "" {
		return &jd.main
	}
	who := jd.others[name]
	if who == nil {
		if jd.others == nil {
			jd.others = map[string]*agent{}
		}
		who = &agent{name: strings.Clone(name)}
		jd.others[who.name], jd.order = who, append(jd.order, who)
	}
	return who
}

// call fills in the judgement on one call, and returns what loop detection needs of it.
func (jd *Judge) call(who *agent, s *Step, j *Judgement) visit {
	c := j.Call
	what := describe(c)
	j.Kind, j.Group, j.Commands = what.kind, what.group, what.commands
	if j.Kind == Run || j.Kind == Test || j.Kind == Poll {
		j.Tests = readTests(j.Commands, c.Result.Text)
	}
	judgeOutcome(j)
	v := visit{
		index: int32(jd.calls), step: int32(s.Number), kind: j.Kind, outcome: j.Outcome,
		group: xxh3.HashString(j.Group), args: argsKey(c), inline: what.inline,
		waited: waited(s, j, what.wait) || !who.rested.IsZero() && s.Start.Sub(who.rested) >= longWait, transient: j.transient,
	}
	if j.Outcome == NotRun || j.Outcome == Unanswered {
		return v
	}
	firstLook := what.path != "" && j.Outcome != Failed && jd.ledger.noteRead(what.path)
	if len(what.edits) > 0 && editsTookEffect(j) {
		jd.record(who, j, &v, what.edits)
	}
	jd.weigh(who, j, &v)
	v.newGround = !v.progress && jd.coversNewGround(who, j, firstLook, v.args)
	return v
}

// describe says what a call does, by parsing it if it is a shell command.
func describe(c *Call) script {
	if c.Command != "" {
		what := parseScript(c.Command)
		if what.group == "" {
			what.group = c.Tool
		}
		for i := range what.edits {
			if edit := &what.edits[i]; c.Path != "" && !path.IsAbs(edit.Path) {
				edit.Path = path.Join(c.Path, edit.Path)
			}
		}
		return what
	}
	what := script{kind: c.Kind, group: c.Tool, edits: c.Edits}
	switch {
	case c.Kind == "":
		what.kind = kindByName(c.Tool)
	case c.Kind == Write && len(c.Edits) == 0 && c.Path != "":
		what.edits = []Edit{{Path: c.Path, Op: Touch}}
	}
	if what.kind == Read {
		what.path = c.Path
	}
	return what
}

// editsTookEffect is true also for a failed command line that wrote a script and then ran it.
func editsTookEffect(j *Judgement) bool {
	state := j.Call.Result.State
	return j.Outcome != Failed || j.Kind != Write && len(j.Commands) > 1 && state != Denied && state != Rejected &&
		!isComplaint(j.Error)
}

func (jd *Judge) record(who *agent, j *Judgement, v *visit, edits []Edit) {
	callKey := v.args
	if len(j.Call.Edits) > 0 {
		callKey = 0 // the arguments of a reader's Touch hold only the path
	}
	jd.ledger.shown, jd.ledger.masker = &who.lines, &jd.masker
	j.Changes = jd.ledger.apply(edits, callKey)
	for _, change := range j.Changes {
		switch change.Effect {
		case NewState:
			v.wrote, jd.wrote = true, true
		case Reverted:
			v.reverted = xxh3.HashString(change.Path)
		}
	}
}
