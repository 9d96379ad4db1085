// Amounts, rounded and worded as the command line does.

// fixed breaks an exact tie towards the even digit, as Go does and toFixed does not.
function fixed(value, digits) {
  const scale = 10 ** digits;
  const tie = (value * 2 ** (digits + 1)) % 2 === 1;
  return (tie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(digits);
}

function formatDollars(value) {
  if (value > 0 && value < 0.001) return "<$0.001";
  return "$" + fixed(value, value > 0 && value < 0.1 ? 3 : 2);
}

function formatTokens(value) {
  if (value >= 999500) return `${Math.round(value / 1e5) / 10}M tokens`;
  return value >= 10000 ? `${fixed(value / 1e3, 0)}k tokens` : `${value} tokens`;
}

function formatSeconds(value) {
  const seconds = Math.round(value);
  const minutes = Math.floor((seconds + 30) / 60);
  const pair = (n) => String(n % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 600 && seconds % 60) return `${Math.floor(seconds / 60)}m${pair(seconds)}s`;
  if (minutes < 60) return `${minutes}m`;
  return minutes % 60 ? `${Math.floor(minutes / 60)}h${pair(minutes)}m` : `${minutes / 60}h`;
}

// inAllUnits lists an amount in the units that the run's total has, the most telling first.
function inAllUnits(amount, total) {
  return [
    total.cost_usd !== null && formatDollars(amount.cost_usd),
    total.tokens !== null && formatTokens(amount.tokens),
    plural(amount.steps, "step"),
    total.seconds !== null && formatSeconds(amount.seconds),
  ].filter(Boolean);
}

const moment = (firing) => (firing.call ? `call ${firing.call}` : `step ${firing.step}`);
