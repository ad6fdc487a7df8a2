// The page knows no rules: it shows what the engine says, and sends back commands.
// Names come from users, so they go into the page only as text, and never as HTML.

import { startEngine } from "turnwright";

const part = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

let engine;
let latest;

async function show(update) {
  const { combat, prompt } = update;
  const state = await engine.call("combat.state", { combat });
  const log = await engine.call("combat.events", { combat, last: 40, format: "text" });
  latest = update;
  part("combatants").replaceChildren(...state.combatants.map((each) => row(each, each.name === prompt?.actor)));
  part("prompt").textContent = prompt?.text ?? (state.winner ? `Winner: ${state.winner}` : "The fight is over");
  part("choices").replaceChildren(...(prompt?.choices ?? []).map((each) => element("option", { value: each.command })));
  part("command").value = "";
  part("undo").disabled = !update.can_undo;
  part("log").textContent = log.text;
  part("fight").hidden = false;
}

function row({ name, pools, statuses }, isAsked) {
  const facts = [...Object.entries(pools).map((pool) => pool.join(" ")), ...statuses];
  return element("li", { textContent: `${name}: ${facts.join(", ")}`, ariaCurrent: String(isAsked) });
}

async function attempt(work) {
  try {
    part("problem").textContent = "";
    await work();
  } catch (error) {
    part("problem").textContent = error.text ?? error.message;
  }
}

// The revision makes a double click harmless: the second command is refused.
function send(method, params) {
  const { combat, revision } = latest;
  attempt(async () => show(await engine.call(method, { combat, revision, ...params })));
}

part("start").onclick = () =>
  attempt(async () => {
    const update = await engine.call("combat.start", { encounter: { text: part("encounter").value } });
    if (latest) await engine.call("combat.close", { combat: latest.combat });
    await show(update);
  });
part("auto").onclick = () => send("combat.auto");
part("undo").onclick = () => send("combat.undo");
part("move").onsubmit = (event) => {
  event.preventDefault();
  send("combat.do", { command: part("command").value });
};

await attempt(async () => {
  engine = await startEngine({ onProgress: ({ fraction }) => (part("loading").value = fraction) });
  part("loading").hidden = true;
  part("setup").disabled = false;
});
