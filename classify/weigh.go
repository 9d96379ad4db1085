package classify

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// weigh decides whether a call was progress, by how much of its result is new.
func (jd *Judge) weigh(who *agent, j *Judgement, v *visit) {
	c := j.Call
	text := c.Result.Text
	if j.Outcome == Failed || j.Kind != Read && j.Kind != Write && len(j.Commands) == 0 {
		text = withoutEcho(text, c, j.Commands)
	}
	news := jd.masker.take(text, &who.lines, j.Kind == Search)
	v.result = news.key
	firstTime := who.asked.add(v.args)
	v.newView = j.Kind == Read && j.Outcome == Answered && who.asked.add(news.key)
	if j.Outcome == Answered && (j.Kind == Run || j.Kind == Test) {
		if line := tracebackLine(text[:min(len(text), maxEchoText)]); line != "" {
			who.asked.add(bannerKey(line))
		}
	}
	switch {
	case j.Outcome == Failed:
		if who.asked.has(bannerKey(j.Error)) {
			j.Error = clip(lastLine(c.Result.Text))
		}
		reason := withoutEcho(j.Error, c, j.Commands)
		j.ErrorKey = jd.masker.lineKey(withoutTempNames(reason))
		v.result, v.echoed = j.ErrorKey, reason != j.Error
		// A refusal quotes what was asked, so only its reason can be news.
		quotes := j.Kind == Write || c.Result.State == Rejected || c.Result.State == Denied
		j.Progress = who.asked.add(j.ErrorKey) || news.fresh > 0 && !quotes
	case j.Outcome == Empty || j.Kind == Note:
	case j.Kind == Write && len(j.Changes) > 0:
	case c.Result.State == Withheld:
		j.Progress, v.unknown = true, true
	case measuresTime(j):
		j.Progress = who.asked.add(xxh3.HashString(text))
	case asks(j.Kind) || j.Kind == Other && !acknowledges(text) || v.inline && j.Outcome == Answered:
		j.Progress = news.fresh > 0
	default: // an action need not answer anything new to have done something new
		j.Progress = news.fresh > 0 || firstTime
	}
	j.Progress = j.Progress || v.wrote
	v.progress = j.Progress
	v.remedy = j.Progress && j.Kind == Setup && j.Outcome != Failed && j.Group != "cd"
}

// bannerKey stands for an error that successful calls print too, so that it explains no failure.
func bannerKey(line string) uint64 { return ^xxh3.HashString(line) }

// measuresTime reports whether the durations in a result, which are otherwise masked, are its point.
func measuresTime(j *Judgement) bool {
	return (j.Kind == Run || j.Kind == Test) && strings.Contains(j.Call.Command, "bench") ||
		slices.ContainsFunc(j.Commands, func(c Command) bool { return c.Name == "hyperfine" || slices.Contains(c.Wrappers, "time") })
}

// acknowledges reports whether an unknown tool says that it has done something, which makes it an action.
func acknowledges(text string) bool {
	if len(text) > maxTerse {
		return false
	}
	lower := strings.ToLower(strings.TrimSpace(text))
	first := lower[:spanOf(lower, isLetter)]
	return first == "ok" || first == "done" || first == "sent" || strings.HasPrefix(first, "success") ||
		strings.HasSuffix(first, "ed") && !startsWithAny(first, "fail", "block", "denied", "reject", "skip", "un", "search", "need") ||
		containsAny(strings.ReplaceAll(lower, " ", ""), `"ok":true`, `"success":true`)
}
