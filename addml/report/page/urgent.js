// "Read these first": rare sentences on injury, abuse, fraud, legal action or self-harm.

const URGENT_SHOWN = 2;
const URGENT_LENGTH = 150;

const urgentNow = () => (data.urgent?.sentences ?? []).filter(([, , , held]) => !isFiltered() || (held >= 0 && isChosen(reviews[held])));

function urgentQuotation([review, sentence, kind], most = Infinity) {
  const text = sentence.length > most ? `${sentence.slice(0, most).replace(/\s\S*$/, "")} …` : sentence;
  return el("blockquote", { className: "of-negative" }, el("p", { dir: "auto" }, text), el("small", {}, `${kind} · review ${review}`));
}

function openUrgent() {
  const [{ count, recall }, sentences] = [data.urgent, urgentNow()];
  const about = `Sentences that may report injury, abuse, fraud, legal action or self-harm, the surest first. ${recall}`;
  const text = asText(["Read these first", about], sentences.map(([review, sentence, kind]) => `- "${sentence}" (${kind}, review ${review})`), sourceText());
  openDialog("Read these first", text, hint(about), sentences.map((each) => urgentQuotation(each)), count > sentences.length && hint(`urgent.csv has all ${number(count)}.`));
}

function drawUrgent() {
  const sentences = urgentNow();
  const count = isFiltered() ? sentences.length : data.urgent?.count;
  $("urgent").hidden = !count;
  if (!count) return;
  const all = data.quotes ? button(`Read all ${number(count)}`, () => showList(["urgent"]), { className: "link" }) : `urgent.csv has ${plural(count, "sentence")}.`;
  fill("urgent-body", sentences.slice(0, URGENT_SHOWN).map((each) => urgentQuotation(each, URGENT_LENGTH)), hint(`${data.urgent.recall} `, all));
}
