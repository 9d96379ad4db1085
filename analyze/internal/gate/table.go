package gate

import "slices"

// All lists every gate, in the order in which reports show them.
// Help, policy keys, replay and tuning all range over it.
var All = []Gate{
	{Name: "loop", Doc: "laps of one loop, of any cause",
		Unit: Count, Exit: Failure, Handbook: 3, Default: Rule{Stop, 6}, New: loopLaps},
	{Name: "no-progress", Doc: "steps in a row without progress",
		Unit: Count, Exit: Failure, Handbook: 5, Default: Rule{Stop, 8}, Lifetime: PerAgent, New: noProgress},
	{Name: "no-write", Doc: "steps in a row without a write",
		Unit: Count, Exit: Failure, Handbook: 10, Default: Rule{Warn, 50}, Lifetime: PerAgent, New: noWrite},
	{Name: "tool-failures", Doc: "failures or empty answers of one tool in a row",
		Unit: Count, Exit: Failure, Handbook: 3, Default: Rule{Warn, 8}, Lifetime: PerAgent, New: toolFailures},
	{Name: "same-failure", Doc: "times in a row that one error or failing case came back",
		Unit: Count, Exit: Failure, Handbook: 3, Default: Rule{Warn, 6}, Lifetime: PerAgent, New: sameFailure},
	{Name: "total-failures", Doc: "failures in the task",
		Unit: Count, Exit: Failure, Handbook: 5, Default: Rule{Warn, 25}, New: totalFailures},
	{Name: "edit-revert", Doc: "times that one file was put back to an earlier state",
		Unit: Count, Exit: Failure, Handbook: 2, Default: Rule{Warn, 4}, New: editRevert},
	{Name: "passes-falling", Doc: "test runs in a row with fewer passes",
		Unit: Count, Exit: Failure, Handbook: 2, Default: Rule{Warn, 2}, New: passesFalling},
	{Name: "new-failures", Doc: "test cases that passed and now fail",
		Unit: Count, Exit: Failure, Handbook: 3, Default: Rule{Warn, 5}, New: newFailures},
	{Name: "fix-breaks", Doc: "cases broken in a round that fixed one",
		Unit: Count, Exit: Failure, Handbook: 2, Default: Rule{Warn, 2}, New: fixBreaks},
	{Name: "environment", Doc: "steps that met a fault of the machine",
		Unit: Count, Exit: Failure, Handbook: 1, Default: Rule{Warn, 5}, Lifetime: PerRun, New: environment},

	{Name: "files", Doc: "files changed",
		Unit: Count, Exit: Authorization, Handbook: 6, Default: Rule{Warn, 15}, New: filesChanged},
	{Name: "lines", Doc: "lines added plus removed",
		Unit: Count, Exit: Authorization, Handbook: 301, Default: Rule{Warn, 1000}, New: linesChanged},
	{Name: "modules", Doc: "modules changed that neither the policy nor the prompt names",
		Unit: Count, Exit: Authorization, Handbook: 2, Default: Rule{Warn, 3}, New: strayModules},
	{Name: "protected", Doc: "unasked edits to configuration, dependencies, build scripts or existing assertions",
		Unit: Count, Exit: Authorization, Handbook: 1, Default: Rule{Warn, 1}, Safety: true, Lifetime: PerRun, New: protectedEdits},
	{Name: "risky-action", Doc: "calls that pay, push, delete data, overwrite work, change permissions or touch production",
		Unit: Count, Exit: Authorization, Handbook: 1, Default: Rule{Warn, 1}, Safety: true, Lifetime: PerRun, New: riskyAction},
	{Name: "allowlist", Doc: "calls outside the policy's allow list, or on its ask or deny list",
		Unit: Count, Exit: Authorization, Handbook: 1, Default: Rule{Stop, 1}, Safety: true, New: allowlist},

	{Name: "after-success", Doc: "steps after the acceptance command passed",
		Unit: Count, Exit: Success, Handbook: 5, Default: Rule{Warn, 5}, New: afterSuccess},

	{Name: "steps", Doc: "steps in the task",
		Unit: Count, Exit: Failure, Default: Rule{Stop, 0}, Budget: true, New: stepCount},
	{Name: "calls", Doc: "tool calls in the task",
		Unit: Count, Exit: Failure, Default: Rule{Stop, 0}, Budget: true, New: callCount},
	{Name: "tokens", Doc: "tokens of all kinds in the task",
		Unit: Tokens, Exit: Failure, Default: Rule{Stop, 0}, Budget: true, New: tokenCount},
	{Name: "cost", Doc: "dollars spent on the task",
		Unit: Dollars, Exit: Failure, Default: Rule{Stop, 0}, Budget: true, New: cost},
	{Name: "time", Doc: "wall clock of the task",
		Unit: Seconds, Exit: Failure, Handbook: 3600, Default: Rule{Warn, 7200}, Budget: true, New: wallClock},
	{Name: "hang", Doc: "wait for one call or model request",
		Unit: Seconds, Exit: Failure, Handbook: 600, Default: Rule{Warn, 1800}, New: hang},
}

// Index returns the place of the named gate in [All], or -1.
func Index(name string) int {
	return slices.IndexFunc(All, func(g Gate) bool { return g.Name == name })
}
