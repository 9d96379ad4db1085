// Package classify holds the event model of an agent's run and the judgement
// on it: what a call does, what its result means, whether it was progress, and
// why a stretch of calls repeats.
//
// It does no I/O and knows no log format. Feed the steps of a run to a [Judge]
// in order; each answer depends only on the steps before it.
package classify
