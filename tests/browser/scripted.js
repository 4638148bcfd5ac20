// A live run with no stage, driven by a script. Gives what became of the challenge and of the energy books.
async (setup, values, challenge, script) => {
  const { Local } = await import("./local.js");
  const { NO_HAND } = await import("./session.js");
  const local = new Local({ ...setup, api: ".." });
  const fresh = async () => {
    const answer = await local.fetchRun({ values: { ...values, live: true } });
    if (!answer.session || answer.notices.length) throw new Error(answer.refusal ?? answer.notices[0]);
    return answer.session;
  };
  let session = await fresh();
  let [heldFor, solved, refusal] = [0, false, ""];
  const tools = {
    async set(changes) {
      Object.assign(values, changes);
      const next = await fresh();
      if (next.live.restarts.some((name) => name in changes)) session = next;
      else session.change(next.settings);
      tools.run(0.01, { edited: true });
    },
    read: (plot, curve) =>
      session.run.panels
        .flat()
        .find(({ name }) => name === plot)
        .curves.find(({ name }) => name === curve)
        .y.data.at(-1),
    run(seconds, hand = {}) {
      for (let t = 0; t < seconds && !refusal; t += 1 / session.live.rate) {
        refusal = session.advance({ ...NO_HAND, ...(typeof hand === "function" ? hand(t) : hand) });
        heldFor = challenge && session.meets(challenge.id) ? heldFor + 1 / session.live.rate : 0;
        solved ||= heldFor > 0 && heldFor >= challenge.seconds;
      }
    },
    live: () => session.live,
  };
  await script(tools);
  const numbers = (node) => (node?.data ?? (node && typeof node === "object" ? Object.values(node).map(numbers) : 0));
  const every = [numbers(session.run)].flat(Infinity);
  const finite = every.every((data) => !data || data.every(Number.isFinite));
  return { solved, refusal, finite, residual: session.run.residual, state: [...session.state], rows: session.history.length };
};
