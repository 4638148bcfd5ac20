import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Header } from "../../assets/stage/controls/header.js";
import { words } from "./support.js";

test("presets stand under their groups, in the groups' order, and each opens its own scene", () => {
  const presets = ["a", "b", "c", "d"].map((id) => ({ id, label: id, listed: id !== "d" }));
  const groups = [{ title: "One", presets: ["c", "a"] }, { title: "Unlisted", presets: ["d"] }, { title: "Laws" }];
  const chosen = [];
  const { menu } = new Header({ page: { title: "" }, presets, groups, words }, ({ id }) => chosen.push(id), []);
  const options = [...menu.querySelectorAll("option")].slice(1);
  assert.deepEqual(
    options.map((option) => [option.value, option.closest("optgroup")?.label].join()),
    ["b,", "c,One", "a,One"],
  );
  assert.equal(menu.querySelectorAll("optgroup").length, 1);
  menu.value = "c";
  menu.onchange();
  assert.deepEqual(chosen, ["c"]);
});

test("a menu lists a subscript without its underscore, and draws it once chosen", () => {
  const presets = ["High K_p", "τ_{ext}", "base_link"].map((label) => ({ id: label, label, listed: true }));
  const { menu } = new Header({ page: { title: "" }, presets, groups: [], words }, () => {}, []);
  const listed = [...menu.querySelectorAll("option")].slice(1).map((option) => option.label);
  assert.deepEqual(listed, ["High Kp", "τ ext", "base_link"]);
  menu.value = "High K_p";
  menu.dispatchEvent(new Event("change"));
  assert.equal(menu.parentElement.querySelector("sub").textContent, "p");
});
