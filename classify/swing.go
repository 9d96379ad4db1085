package classify

import "slices"

// swing follows a file that keeps going back to states that it has had.
func (t *tracker) swing(v visit) int {
	v.progress = false // the check that follows a revert may print something new
	return t.lap(trackKey{sameSwing, v.reverted}, v).count()
}

// A seesaw watches for two errors that take turns while the code keeps
// changing: curing one brings the other back, though no state repeats exactly.
type seesaw struct {
	last, beforeLast uint64
	lastVisit        [2]int32
	epoch            int
	track            *track
}

// turn takes a failure.
func (t *tracker) turn(v visit) int {
	s := &t.seesaw
	if v.kind == Write || asks(v.kind) || v.result == s.last || v.inline {
		return 0
	}
	here := int32(len(t.history) - 1)
	returned := v.result == s.beforeLast && here-s.lastVisit[0] <= maxGap &&
		(t.epoch != s.epoch || v.kind == Test && slices.ContainsFunc(t.history[s.lastVisit[1]:], mayHaveFixed))
	laps := 0
	if !returned {
		s.track = nil
	} else {
		if s.track == nil {
			s.track = &track{sameness: sameSeesaw, firstStep: t.history[s.lastVisit[0]].step, visits: []int32{s.lastVisit[0], s.lastVisit[1]}}
		}
		t.extend(s.track, v.step)
		s.track.visits = append(s.track.visits, here)
		laps = s.track.count()
	}
	s.last, s.beforeLast, s.epoch = v.result, s.last, t.epoch
	s.lastVisit = [2]int32{s.lastVisit[1], here}
	return laps
}

// mayHaveFixed reports whether a call may have rewritten files without saying which, as formatters do.
func mayHaveFixed(v visit) bool {
	return v.kind == Setup && v.outcome != Failed || v.kind == Test && v.outcome == Silent
}
