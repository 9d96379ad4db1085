// Package analyze reads the event log of a coding agent and says what
// repeated, why, when the run should have stopped, and what that would have saved.
//
// [Read] makes one streaming pass over a log in any supported format and
// returns a [Run], from which reports are plain values. Text that a report
// quotes from the log has its control sequences removed and its secrets masked.
//
// Structs may gain fields and lists may gain members in later releases.
package analyze
