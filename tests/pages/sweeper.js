// Makes a sweep with the stage's own modules, and prints what it found.
import { readFileSync } from "node:fs";
import { Local } from "../../assets/stage/runtime/local.js";
import { asCsv, ranking, remarks } from "../../assets/stage/sweep/findings.js";
import { powerLaw } from "../../assets/stage/sweep/laws.js";
import { measured } from "../../assets/stage/sweep/measures.js";
import { sampler } from "../../assets/stage/sweep/sampler.js";
import { Study } from "../../assets/stage/sweep/study.js";

const { setup, bundle, values, request, sizes } = JSON.parse(readFileSync(0, "utf8"));
const { words } = setup.sweep;
const local = new Local(setup);
local.bundle = async () => Uint8Array.from(Buffer.from(bundle, "base64")).buffer;

const answer = await local.fetchRun({ values });
const study = new Study(request, answer, sizes);
const sample = sampler(await local.playerFor({ values }), request.measure, words);
study.add(study.task.runs.map(([index, changes]) => [index, sample({ ...study.values, ...changes })]));

const [x, second] = study.axes.map((axis) => axis.values);
const y = study.points.map(({ value }) => value);
const forms = {};
study.points.forEach((point, i) => point.forms?.forEach(({ name, value }) => ((forms[name] ??= [])[i] = value)));
const ranks = ranking(study, words).map(({ control, value, why }) => [control.name, why || value]);
const found = {
  x,
  second,
  y,
  forms,
  why: study.points.map(({ why }) => why ?? ""),
  law: x && powerLaw(x, y),
  ranks: Object.fromEntries(ranks),
  remarks: remarks(study, words).map(({ text }) => text),
  present: measured(answer.run, request.measure, words).value,
  csv: asCsv(study, study.points.find(({ measure }) => measure)?.measure.unit, words),
};
process.stdout.write(JSON.stringify(found), () => process.exit()); // a long run leaves a message port open
