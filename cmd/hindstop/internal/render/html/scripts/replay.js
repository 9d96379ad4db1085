// Replays a run under other limits, by the look-ups that analyze.Timeline describes.
// A rule is a gate's name, unit, limit (0 for none) and action.

function fire(run, task, rule) {
  const high = rule.limit > 0 && task.highs[rule.name]?.find(([value]) => value >= rule.limit);
  if (!high) return null;
  const [value, step, call] = high;
  const [x, y, ownSeconds, cost_usd, tokens, steps, seconds, writes] = run.steps[step];
  // A gate on the clock would have acted within the step, as soon as its limit was crossed.
  const within = rule.unit === "seconds" ? Math.min(value - rule.limit, ownSeconds) : 0;
  return { gate: rule.name, step, call, x, y, end: task.end, saved: { cost_usd, tokens, steps, seconds: seconds + within, writes } };
}

// stopOf returns the first firing of a gate on stop, with all the gates that fired at its step.
function stopOf(run, task, rules) {
  const firings = (action) => rules.filter((rule) => rule.action === action).flatMap((rule) => fire(run, task, rule) ?? []);
  const stopping = firings("stop");
  const step = Math.min(...stopping.map((firing) => firing.step));
  const there = (firing) => firing.step === step;
  const first = stopping.filter(there);
  if (first.length === 0) return null;
  const seconds = Math.max(...first.map((firing) => firing.saved.seconds));
  const gates = [...first, ...firings("warn").filter(there)].map((firing) => firing.gate);
  return { ...first[0], gates, saved: { ...first[0].saved, seconds } };
}

function totalSaved(firings) {
  const sum = (unit) => firings.reduce((total, firing) => total + firing.saved[unit], 0);
  return {
    cost_usd: Math.round(sum("cost_usd") * 1e8) / 1e8,
    tokens: sum("tokens"),
    steps: sum("steps"),
    seconds: Math.round(sum("seconds") * 1e3) / 1e3,
    writes: sum("writes"),
  };
}
