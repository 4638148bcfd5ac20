// What the points of a sweep say: the power law that fits them, and how much one percent of a slider matters.

/** The shares by which a slider is changed. A smooth measure gives the same answer for both, and a chaotic one does not. */
export const NUDGES = [-0.01, 0.01, -0.001, 0.001];
const AGREEMENT = { share: 0.1, points: 0.02 };

/**
 * y = factor · x^exponent, by least squares on the logarithms of the points with x above zero and y not zero.
 * @param {number[]} x @param {number[]} y
 * @returns {{factor: number, exponent: number, worst: number} | null} `worst` is the largest relative error. Null if there
 *   are under three such points, or if y changes its sign.
 */
export function powerLaw(x, y) {
  const used = x.map((_, i) => i).filter((i) => x[i] > 0 && Math.abs(y[i]) > 0);
  const sign = Math.sign(y[used[0]]);
  if (used.length < 3 || used.some((i) => Math.sign(y[i]) !== sign)) return null;
  const [u, v] = [x, y].map((values) => used.map((i) => Math.log(Math.abs(values[i]))));
  const mean = (/** @type {number[]} */ values) => values.reduce((a, b) => a + b) / values.length;
  const [uMean, vMean] = [mean(u), mean(v)];
  const exponent = mean(u.map((_, i) => (u[i] - uMean) * (v[i] - vMean))) / mean(u.map((a) => (a - uMean) ** 2));
  const factor = sign * Math.exp(vMean - exponent * uMean);
  const worst = Math.max(...used.map((i) => Math.abs((factor * x[i] ** exponent) / y[i] - 1)));
  return { factor, exponent, worst };
}

/**
 * The percentage by which a measure changes for one percent more of a slider. NaN if it has no such rate.
 * @param {number} value @param {number[]} nudged Its values after each of `NUDGES`.
 */
export function sensitivity(value, nudged) {
  const slopes = nudged.map((changed, i) => (changed / value - 1) / NUDGES[i]);
  const [wide, narrow] = [(slopes[0] + slopes[1]) / 2, (slopes[2] + slopes[3]) / 2];
  const allowed = AGREEMENT.share * Math.abs(narrow) + AGREEMENT.points;
  const kinked = Math.abs(slopes[2] - slopes[3]) > 2 * allowed;
  return Math.abs(wide - narrow) > allowed || kinked ? NaN : wide;
}
