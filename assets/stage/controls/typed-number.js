// Reading a number as a book prints it: 0,75 or 3/4, 1.2×10⁻³, π/6, √2, 75 cm.

const DEGREE = Math.PI / 180;

/** The units of each quantity and their sizes, spelled as `squeezed` leaves them. @type {Record<string, number>[]} */
const QUANTITIES = [
  { m: 1, 米: 1, km: 1e3, cm: 0.01, 厘米: 0.01, mm: 1e-3, 毫米: 1e-3, in: 0.0254, ft: 0.3048 },
  { kg: 1, 千克: 1, 公斤: 1, g: 1e-3, 克: 1e-3, lb: 0.45359237 },
  { s: 1, 秒: 1, ms: 1e-3, 毫秒: 1e-3 },
  { rad: 1, 弧度: 1, "°": DEGREE, deg: DEGREE, 度: DEGREE },
  { "rad/s": 1, "°/s": DEGREE, "deg/s": DEGREE, rpm: 6 * DEGREE, "r/min": 6 * DEGREE },
  { "m/s": 1, "cm/s": 0.01, "mm/s": 1e-3, "km/h": 1 / 3.6 },
  { "m/s2": 1, "N/kg": 1, "ft/s2": 0.3048 },
  { "1/s": 1, "/s": 1, "s-1": 1 },
];

const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)`;
const FACTOR = String.raw`(?:10\^[-+]?\d+|${DECIMAL}(?:[eE][-+]?\d+|\s*[×x*]\s*10\^[-+]?\d+)?)`;
const AMOUNT = new RegExp(
  String.raw`^(?<sign>[-+]?)(?<factor>${FACTOR})?(?:\s*\*?\s*(?:(?<pi>π|pi)|√(?<root>${DECIMAL})))?` +
    String.raw`(?:\s*/\s*(?<divisor>${DECIMAL}))?\s*(?<rest>.*)$`,
);

/** Powers get a ^ and ½ a space before it, or else 10² would become 102, and 1½ would become 11/2. @param {string} text */
function plain(text) {
  const marked = text.replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&").replace(/[¼-¾⅐-⅞]/g, " $&");
  return marked.normalize("NFKC").trim().replace(/[−–]/g, "-").replaceAll("⁄", "/").replace(/[,。]/g, ".");
}

/** kg·m² becomes kgm2. @param {string} unit */
function squeezed(unit) {
  return plain(unit).replace(/[\s·⋅*^]/g, "");
}

/** How many of one unit make another, or NaN. @param {string} from @param {string} to */
function ratio(from, to) {
  if (from === to) return 1;
  const sizes = QUANTITIES.find((units) => Object.hasOwn(units, from) && Object.hasOwn(units, to));
  return sizes ? sizes[from] / sizes[to] : NaN;
}

/**
 * What is typed in a box, in the box's unit, or NaN. A comma may be the decimal point, except in "1,000", which could be
 * one or a thousand. An angle that is a multiple of π is in radians.
 * @param {string} typed @param {string} unit
 */
export function typedNumber(typed, unit) {
  const { sign, factor, pi, root, divisor, rest } = plain(typed).match(AMOUNT)?.groups ?? {};
  if (!(factor || pi || root) || /(^|[^\d.])[1-9]\d{0,2},\d{3}(?!\d)/.test(typed.normalize("NFKC"))) return NaN;
  const digits = (factor ?? "1").replace(/^10\^/, "1e").replace(/\s*[×x*]\s*10\^/, "e");
  const amount = (Number(sign + digits) * (pi ? Math.PI : Math.sqrt(Number(root ?? 1)))) / Number(divisor ?? 1);
  const given = rest || (pi && unit === "°" ? "rad" : unit);
  const value = amount * ratio(squeezed(given), squeezed(unit));
  return Number.isFinite(value) ? Number(value.toPrecision(15)) : NaN;
}
