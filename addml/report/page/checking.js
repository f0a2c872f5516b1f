// Checking the doubtful sentences, one key each.

const skipped = new Set();
const toCheck = () => doubtful.filter(({ mention }) => !mention.code && mention.group !== IGNORE && !skipped.has(mention) && isChosen(mention.review));

function drawCheckButton() {
  const count = toCheck().length;
  $("check").hidden = !count;
  $("check").textContent = `Check ${plural(count, "doubtful sentence")}`;
}

// Each choice has a key, a label and an action.
function choicesFor({ mention, alternatives }) {
  const others = [...new Set(alternatives.map((name) => lastName(name)))].filter((name) => tree.nodes.has(name) && name !== mention.group);
  const opposite = mention.polarity === NEGATIVE ? POSITIVE : NEGATIVE;
  return [
    ["y", "Yes, it is right", () => recode([mention], mention.group)],
    ...others.map((name, i) => [String(i + 1), name, () => recode([mention], name)]),
    ["f", `It is ${JUDGEMENTS[opposite]}`, () => recode([mention], mention.group, { sentiment: SENTIMENTS[opposite] })],
    ["x", "No opinion", () => strike(mention)],
    ["s", "Skip", () => skipped.add(mention)],
    ["u", "Undo", undo],
  ];
}

function openCheck() {
  const [next, ...rest] = toCheck();
  if (!next) return openDialog("Check doubtful sentences", "", hint("None is left. Download edits.csv and rerun, so that they teach."));
  const { mention } = next;
  const choices = choicesFor(next).map(([key, label, action]) => (
    actionButton([el("kbd", {}, key.toUpperCase()), " ", label], () => [action(), openCheck()], { ariaKeyShortcuts: key })));
  const panel = el("div", { id: "checking", tabIndex: -1 },
    quotation(mention, true, openCheck),
    el("p", {}, `Is it ${JUDGEMENTS[mention.polarity]} about `, el("b", {}, mention.group), "?"),
    el("div", { className: "chips" }, choices),
    hint(`${number(rest.length)} more. From ${data.teachesFrom} corrected or confirmed sentences on, the rerun learns from them.`));
  openDialog("Check doubtful sentences", "", panel);
  return panel.focus();
}

function onCheckKey(event) {
  if (!$("evidence").open || event.target.closest("form") || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const choice = [...document.querySelectorAll("#checking .chips button")].find((each) => each.ariaKeyShortcuts === event.key.toLowerCase());
  choice?.click();
}
