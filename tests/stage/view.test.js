import assert from "node:assert/strict";
import { test } from "node:test";
import { Framing, affordable } from "../../assets/stage/drawing/framing.js";
import { halfSize, spread } from "../../assets/stage/drawing/labels.js";
import { seeded } from "./support.js";

const SIZE = [500, 400];
const hanging = (length) => [{ middle: [0, -length / 2], reach: [0.2, length / 2] }];

test("a view holds still while what it shows shrinks, and gives way just enough as that grows", () => {
  const framing = new Framing();
  framing.fit(hanging(2), SIZE);
  const { pixel, middle } = framing;
  framing.fit(hanging(1.2), SIZE);
  assert.deepEqual([framing.pixel, framing.middle], [pixel, middle]);
  let drawn = 0;
  for (let length = 1.2; length < 4; length += 0.1) {
    framing.fit(hanging(length), SIZE);
    assert.ok(length / framing.pixel > drawn - 1e-9, "a longer rod never looks shorter");
    drawn = length / framing.pixel;
    for (const end of [0, -length]) assert.ok(Math.abs(end - framing.middle[1]) / framing.pixel < 200 + 1e-9);
  }
  framing.fit(hanging(0.5), SIZE);
  assert.ok(0.5 / framing.pixel > 380, "a speck is fitted afresh");
});

test("only a small view gives up room, and never what is in use", () => {
  const room = { middle: [0, -1], reach: [3, 2.5] };
  const used = [-1, -1.5, 1, 0.5];
  assert.deepEqual(affordable(room, used, SIZE), room);
  const { middle, reach } = affordable(room, used, [370, 200]);
  assert.ok(reach[0] < 2 && reach[1] < 1.5);
  for (const k of [0, 1]) assert.ok(middle[k] - reach[k] <= used[k] && used[2 + k] <= middle[k] + reach[k]);
});

test("crowded labels end up in sight, apart, and off the arrows", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const near = () => [210 + 40 * random(), 30 * random()];
    const labels = ["q₂ ↺", "a_c2", "质心", "F"].map((text) => ({ at: near(), half: halfSize(text, 14) }));
    const [tail, tip] = [near(), near()];
    const places = spread(labels, [[tail, tip]], [250, 200]);
    const covers = (i, point, room = [0, 0]) =>
      point.every((x, k) => Math.abs(x - places[i][k]) < labels[i].half[k] + room[k]);
    places.forEach(([x], i) => {
      assert.ok(x + labels[i].half[0] <= 250 + 1e-9);
      for (let j = 0; j < i; j++) assert.ok(!covers(i, places[j], labels[j].half), `seed ${seed}`);
      for (let s = 0; s <= 1; s += 0.1)
        assert.ok(
          !covers(
            i,
            [0, 1].map((k) => tail[k] + s * (tip[k] - tail[k])),
          ),
        );
    });
  }
});

test("a label that is in nobody's way stays, and so does one that is out of sight", () => {
  const labels = [
    [10, 20],
    [0, 9000],
  ].map((at) => ({ at, half: [9, 8] }));
  assert.deepEqual(spread(labels, [], [250, 200]), [
    [10, 20],
    [0, 9000],
  ]);
});
