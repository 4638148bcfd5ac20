// What the tests of the stage's logic share.

/** Numbers in [0, 1), the same ones for the same seed (Park and Miller's generator). */
export function seeded(seed) {
  let state = 1 + seed * 7919;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return next;
}

/** An array of a clip, with one number for each sample. */
export function numbers(list, Kind = Float32Array) {
  return { data: Kind.from(list), shape: [list.length] };
}

/** Stands in for the interface's texts: each is its own key. */
export const words = new Proxy({}, { get: (_, key) => key });
