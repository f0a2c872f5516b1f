// The sentences behind a number.

const QUOTES_AT_ONCE = 10;
const QUOTES_PRINTED = 200;
const REACH = 140; // characters on each side of a phrase
const READABLE_LENGTH = 80;

// The bounds of a mention's sentence within its review, and whether each was cut between two words.
function sentenceOf({ review: { text }, start, end, before, after }) {
  before ??= text.slice(0, start).split(/[.!?。]\s|\n/).at(-1).length;
  after ??= text.slice(end).match(/^[^\n]*?(?:[.!?。](?=\s|$)|(?=\n)|$)/)[0].length;
  const lead = before > REACH ? text.slice(start - REACH, start).replace(/^\S*\s/, "").length : before;
  const tail = after > REACH ? text.slice(end, end + REACH).replace(/\s\S*$/, "").length : after;
  return [start - lead, end + tail, lead < before, tail < after];
}

// The best first: confident, on the topic, and of a readable length. Each review and each sentence
// comes once before any comes again.
function ranked(mentions) {
  const scored = mentions.map((mention) => {
    const [first, last] = sentenceOf(mention);
    const worth = mention.merit - 12 * Math.abs(Math.log((last - first) / READABLE_LENGTH));
    return { mention, worth, words: mention.review.text.slice(first, last).toLowerCase().replace(/[\s.!,]+/g, " ").trim() };
  });
  const [seenReviews, seenWords, fresh, repeated] = [new Set(), new Set(), [], []];
  for (const { mention, words } of scored.sort((a, b) => b.worth - a.worth)) {
    if (seenReviews.has(mention.review)) continue;
    (seenWords.has(words) ? repeated : fresh).push(mention);
    seenReviews.add(mention.review);
    seenWords.add(words);
  }
  return { fresh, all: [...fresh, ...repeated] };
}

function factsOf({ rating, choices, id }, between = ", ") {
  return [rating !== null && `rated ${rating}`, ...data.by.map((by, i) => by.choices[choices[i]]), `review ${id}`].filter(Boolean).join(between);
}

// `then` is called once the sentence has been corrected.
function quotation(mention, withWhole = false, then = null) {
  if (!data.quotes) return null;
  const { review, start, end, polarity } = mention;
  const words = (first, last) => [
    review.text.slice(first, start), el("mark", {}, review.text.slice(start, end)), review.text.slice(end, last)];
  const [first, last, isLate, isShort] = sentenceOf(mention);
  const body = el("p", { dir: "auto" }, isLate && "… ", words(first, last), isShort && " …");
  const whole = button("whole review", () => body.replaceChildren(...words(0, review.text.length)), { className: "link" });
  const hasMore = withWhole && last - first < review.text.trim().length;
  const done = then ?? ((now) => quote.replaceWith(Object.assign(quotation(now, withWhole), { tabIndex: -1 })));
  const correct = button(mention.code ? `corrected: ${mention.group}` : "correct this", () => {
    correct.replaceWith(sentenceForm(mention, done));
    quote.querySelector("input").focus();
  }, { className: "link correct" });
  const quote = el("blockquote", { className: `of-${SENTIMENTS[polarity]}` }, body,
    el("small", {}, factsOf(review, " · "), hasMore && [" · ", whole]), sentenceAround(mention) && correct);
  return quote;
}

// `text` is what its Copy button gives, if it has one.
function openDialog(title, text, ...content) {
  $("evidence-title").textContent = title;
  Object.assign($("copy-finding"), { hidden: !text, onclick: ({ target }) => copy(target, text) });
  fill("evidence-body", content);
  if (!$("evidence").open) $("evidence").showModal();
  $("close-evidence").focus();
  $("evidence").scrollTop = 0;
}

// `lines` say what the finding is, in place of a bare count.
function openEvidence(title, every, lines = [], ...above) {
  const mentions = chosen(every);
  const { all } = ranked(mentions);
  const list = el("div", {});
  const add = (count) => {
    const quotes = all.slice(list.children.length, list.children.length + count).map((mention) => quotation(mention, true));
    list.append(...quotes);
    more.hidden = list.children.length === all.length;
    return quotes;
  };
  const more = button("More", () => Object.assign(add(QUOTES_AT_ONCE)[0], { tabIndex: -1 }).focus(), { className: "more" });
  const count = `${plural(all.length, "review")}${data.complete ? "" : ` in this page’s sample of ${number(view.held.length)}`}`;
  const about = hint(count, isFiltered() && ` (${filterWords()})`, data.quotes ? ", the clearest first." : ". This report has no quotations.");
  const text = asText([title, ...(lines.length ? lines : [`${count}.`])], quotesText(mentions), sourceText());
  if (data.quotes) add(QUOTES_AT_ONCE);
  onbeforeprint = () => data.quotes && list.isConnected && add(Math.max(QUOTES_PRINTED - list.children.length, 0));
  openDialog(title, text, above, about, list, data.quotes && more);
}

function countButton(node, polarity, label) {
  const count = { [NEGATIVE]: "criticising", [POSITIVE]: "praising" }[polarity] ?? "reviews";
  return figure(label ?? shown(node, node.figures[count]), ["topic", node.name, SENTIMENTS[polarity] ?? "all"]);
}
