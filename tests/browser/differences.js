// Where two answers of the stage differ. Of an array with a row for each sample, only the first `rows` are compared.
(ours, theirs, rows, tolerance) => {
  const found = [];
  const samples = theirs.run?.t.data.length;
  const arrays = (a, b, path) => {
    const still = path.includes(".shapes.") && a.shape[0] === 1 && b.shape[0] === samples; // one row stands for all
    const shape = still ? [samples, ...a.shape.slice(1)] : a.shape;
    if (String(shape) !== String(b.shape)) return found.push(`${path}: shape ${a.shape}, not ${b.shape}`);
    const wanted = b.shape[0] === samples ? b.data.subarray(0, (rows * b.data.length) / samples) : b.data;
    const scale = wanted.reduce((most, x) => Math.max(most, Math.abs(x)), 1);
    const error = wanted.reduce((most, x, i) => Math.max(most, Math.abs(x - a.data[i % a.data.length])), 0);
    if (!(error <= tolerance * scale)) found.push(`${path}: off by ${(error / scale).toExponential(1)}`);
  };
  const compare = (a, b, path) => {
    if (b?.data && a?.data) arrays(a, b, path);
    else if (typeof b === "number" && Math.abs(a - b) <= tolerance * Math.max(Math.abs(b), 1)) return;
    else if (b === null || typeof b !== "object" || !a) {
      if (a !== b) found.push(`${path}: ${JSON.stringify(a)}, not ${JSON.stringify(b)}`.slice(0, 300));
    } else if (a.length !== b.length) found.push(`${path}: ${a.length} items, not ${b.length}`);
    else for (const key in b) compare(a[key], b[key], `${path}.${b[key]?.name || key}`);
  };
  compare(ours, theirs, "");
  return found;
};
