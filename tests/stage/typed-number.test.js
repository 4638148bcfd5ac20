import assert from "node:assert/strict";
import { test } from "node:test";
import { typedNumber } from "../../assets/stage/controls/typed-number.js";

function reads(unit, expected) {
  for (const [typed, value] of Object.entries(expected)) assert.equal(typedNumber(typed, unit), value, typed);
}

test("a box reads a number as people write it", () => {
  reads("m/s²", { "1,5": 1.5, "0,425": 0.425, "１。２": 1.2, "−.5": -0.5, " 2e-3 ": 0.002, "9.8 m/s²": 9.8 });
  reads("", { "3/4": 0.75, "½": 0.5, "1.2×10^-1": 0.12, "5 x 10⁻³": 0.005, "10²": 100, "-10^2": -100, "3√4": 6 });
  assert.ok(Math.abs(typedNumber("2π", "rad/s") - 6.283185307) < 1e-9);
});

test("another unit of the same quantity is converted", () => {
  reads("m", { "35 cm": 0.35, "2mm": 0.002, "3 ft": 0.9144, "1/2 in": 0.0127, "50厘米": 0.5 });
  reads("kg", { "250 g": 0.25 });
  reads("ms", { "0.02 s": 20 });
  reads("m/s", { "36 km/h": 10 });
  reads("°/s", { "10 rpm": 60 });
  reads("1/s", { "0.5 1/s": 0.5, "0.51/s": 0.51, "2 s⁻¹": 2 });
  reads("kg·m²", { "2 kg m^2": 2 });
});

test("an angle is in degrees, unless it names radians or π", () => {
  reads("°", { 30: 30, "30°": 30, "30 deg": 30, "π/6": 30, "-3pi/4": -135, "2*pi rad": 360 });
});

test("it does not guess", () => {
  const unclear = ["1,000", "1，000", "1/1,000", "1 000", "1,000.5", "1.2.3", "1 1/2", "1½", "2²", "1/2π", "1/0"];
  for (const typed of [...unclear, "2 kg", "2 constructor", "2+3", "/2", "-", "m", ""])
    assert.ok(Number.isNaN(typedNumber(typed, "m")), typed);
});
