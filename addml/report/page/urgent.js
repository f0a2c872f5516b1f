// "Read these first": rare sentences on injury, abuse, fraud, legal action or self-harm.

const URGENT_SHOWN = 2;
const URGENT_LENGTH = 150;

function urgentQuotation([review, sentence, kind], most = Infinity) {
  const text = sentence.length > most ? `${sentence.slice(0, most).replace(/\s\S*$/, "")} …` : sentence;
  return el("blockquote", { className: "of-negative" }, el("p", { dir: "auto" }, text), el("small", {}, `${kind} · review ${review}`));
}

function drawUrgent() {
  $("urgent").hidden = !data.urgent?.count;
  if (!data.urgent?.count) return;
  const { count, sentences, recall } = data.urgent;
  const about = `Sentences that may report injury, abuse, fraud, legal action or self-harm, the surest first. ${recall}`;
  const rest = count > sentences.length && hint(`urgent.csv has all ${number(count)}.`);
  const openAll = () => openDialog("Read these first", hint(about), sentences.map((each) => urgentQuotation(each)), rest);
  fill("urgent-body",
    sentences.slice(0, URGENT_SHOWN).map((each) => urgentQuotation(each, URGENT_LENGTH)),
    hint(`${recall} `, button(`Read all ${number(count)}`, openAll, { className: "link" })));
}
