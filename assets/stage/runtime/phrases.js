// Texts with `{{name}}` or `{{name:.2f}}` in them, filled as pages/kit/text.py fills them.

const BLANK = /\{\{(\w+)(?::([^{}]+))?\}\}/g;

/** Python's "g": so many significant digits, without trailing zeros. @param {number} value @param {number} digits */
function general(value, digits) {
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const power = Number(exponent);
  if (power >= -4 && power < digits) return String(Number(value.toPrecision(digits)));
  return `${Number(mantissa)}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

/** @param {number} value @param {string} specification */
function format(value, specification) {
  const [, decimals = "6", kind] = specification.match(/^(?:\.(\d+))?(.)$/) ?? [];
  const digits = Number(decimals);
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "–";
  if (kind === "f") return value.toFixed(digits);
  return kind === "%" ? `${(100 * value).toFixed(digits)}%` : general(value, digits);
}

/** @param {string} template @param {Record<string, unknown>} blanks */
export function phrase(template, blanks) {
  return template.replace(BLANK, (_, name, specification) => {
    const value = blanks[name];
    if (typeof value !== "number") return String(value);
    const text = specification || !Number.isInteger(value) ? format(value, specification ?? ".4g") : String(value);
    return /[1-9]/.test(text) ? text.replaceAll("-", "−") : text.replace("-", "");
  });
}
