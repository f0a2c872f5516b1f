// A finding, or the first screen, as plain text for an e-mail or a ticket.

const QUOTES_COPIED = 3;

function quoteText(mention) {
  const [first, last, isLate, isShort] = sentenceOf(mention);
  return `"${isLate ? "… " : ""}${mention.review.text.slice(first, last).replace(/\s+/g, " ")}${isShort ? " …" : ""}" (${factsOf(mention.review)})`;
}

const quotesText = (mentions, most = QUOTES_COPIED) => (data.quotes ? ranked(mentions).fresh.slice(0, most).map((mention) => `- ${quoteText(mention)}`) : []);
const shareText = (item, count) => `${shown(item, count)} of ${plural(view.reviews, "review")} (${percent(count, view.reviews)})`;
const costText = ({ figures: { cost, isCostEstimated } }) => (cost >= 0.005 ? `; takes ${isCostEstimated ? "about " : ""}${cost.toFixed(2)} off the mean rating` : "");

function sourceText() {
  const parts = [data.title, filterWords(), isEstimated() && "counts estimated from a sample"].filter(Boolean);
  return parts.length ? `Source: ${parts.join("; ")}` : "";
}

const overTimeText = (item) => datedColumn >= 0 && `Over time: ${changeWords(item) || "no clear change"}.`;
const asText = (...paragraphs) => paragraphs.map((lines) => [lines].flat(2).filter(Boolean).join("\n")).filter(Boolean).join("\n\n");

function topicText(node) {
  const { criticising, praising } = node.figures;
  const faults = issuesOf(node, NEGATIVE).slice(0, 4).map((issue) => `- ${issue.name}: ${shareText(issue, issue.figures.reviews)}`);
  return asText(
    [node.name, `Criticised in ${shareText(node, criticising)}${costText(node)}. Praised in ${shown(node, praising)}.`, overTimeText(node)],
    faults, quotesText(judged(mentionsOf(node), criticising ? NEGATIVE : POSITIVE)), sourceText());
}

function summaryText() {
  const section = (title, lines) => lines.length > 0 && [title, ...lines];
  const line = (issue, i) => `${i + 1}. ${issue.name} (${issue.topic.name}): ${shareText(issue, issue.figures.reviews)}${issue.polarity === NEGATIVE ? costText(issue) : ""}`;
  const withQuote = (issue, i) => [line(issue, i), ...quotesText(issue.mentions, 1).map((quote) => `   ${quote.slice(2)}`)];
  const faults = issuesIn("complaints").slice(0, TO_FIX).map(withQuote);
  return asText(
    ["What the reviews say", `${plural(view.reviews, "review")}${view.rating === null ? "" : `, with a mean rating of ${view.rating.toFixed(2)} ${scaleWords()}`}.`, data.leftOut],
    section("Fix these first", faults),
    !faults.length && section("What hurts", priorities().slice(0, HIGHLIGHTS).map((node) => `- ${node.name}: ${shareText(node, node.figures.criticising)}`)),
    section("Over time", changedOverTime().slice(0, TO_FIX).map(([item, words]) => `- ${item.mentions ? "" : "Criticism of "}${item.name} ${words}.`)),
    section("They ask for", issuesIn("wishes").slice(0, AT_THE_SIDE).map(line)),
    section("They praise", issuesIn("praise").slice(0, AT_THE_SIDE).map(line)),
    [sourceText(), "Topics and sentiment are automatic, and some are wrong."]);
}

// The button says whether it worked. Where the browser refuses, the text is shown, selected.
async function copy(control, text) {
  const label = (control.dataset.label ??= control.textContent);
  try {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
    setTimeout(() => (control.textContent = label), 2000);
  } catch {
    const area = el("textarea", { value: text, rows: 14, readOnly: true, ariaLabel: "Text to copy" });
    openDialog("Copy this text", "", hint("The browser would not copy it. It is selected: copy it by hand."), area);
    area.select();
  }
}
