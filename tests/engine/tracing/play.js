// Plays a traced program on the stage's own machine, once for each list of inputs, and prints the arrays asked for.
import { readFileSync } from "node:fs";
import { IMPORTS, Machine } from "../../../assets/stage/runtime/machine.js";

const { program, module, inputs, arrays } = JSON.parse(readFileSync(0, "utf8"));
const { instance } = await WebAssembly.instantiate(Buffer.from(module, "base64"), IMPORTS);
const machine = new Machine(program, instance.exports);

function read({ array, shape }) {
  const { at, stride, rows } = machine.rows(array);
  const width = shape.reduce((a, b) => a * b, 1);
  const data = [];
  for (let row = 0; row < rows; row++)
    data.push(...machine.heap.subarray(at + row * stride, at + row * stride + width));
  return { data: data.map(String), shape: program.tables[array[0]].series ? [rows, ...shape.slice(1)] : shape };
}

const results = inputs.map((given) => {
  machine.start(given);
  return arrays.map(read);
});
console.log(JSON.stringify(results));
