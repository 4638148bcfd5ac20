// Reading a number as people type it.

/**
 * What is typed in a slider's box, or NaN. The box's own unit may follow, and a comma may be the decimal point,
 * except in "1,000", which could be one or a thousand.
 * @param {string} typed @param {string} unit
 */
export function typedNumber(typed, unit) {
  const plain = (/** @type {string} */ text) => text.normalize("NFKC").trim().replaceAll("−", "-");
  const [, number, rest] = plain(typed).match(/^([-+]?(?:\d+[.,。]?\d*|[.,。]\d+)(?:e[-+]?\d+)?)\s*(.*)$/i) ?? [];
  if (!number || /^[-+]?[1-9]\d{0,2},\d{3}$/.test(number) || (rest && rest !== plain(unit))) return NaN;
  return Number(number.replace(/[,。]/, "."));
}
