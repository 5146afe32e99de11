// A callback for Bokeh, whose own formatter turns 0.002 into 2.000e-3. It can import nothing.

/**
 * This runs on every paint, so it avoids the slow Intl.
 * @type {(tick: number, ticks: number[], log: boolean) => string}
 */
export function tickLabel(tick, ticks, log) {
  const step = Math.abs(ticks[1] - ticks[0]) || Math.abs(tick);
  if (!log && Math.abs(tick) <= step / 1000) return "0";

  const sign = tick < 0 ? "−" : "";
  const size = Number(Math.abs(tick).toPrecision(14));
  // A log axis that ends by a million writes all its large ticks in full.
  const isPlain = size > 2e-4 && (size < 1e5 || Math.max(...ticks) <= 1e6);
  if (log ? isPlain : step > 9e-6 && step < 1e8) {
    const [whole, ...decimals] = String(size).split(".");
    const grouped = size < 1e4 ? whole : whole.replace(/\B(?=(\d{3})+$)/g, ",");
    return sign + [grouped, ...decimals].join(".");
  }
  const [lead, power] = size.toExponential().split("e").map(Number);
  const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻").join("");
  return `${sign}${lead === 1 ? "" : `${lead}×`}10${raised}`;
}
