// The sentences behind a number.

const QUOTES_AT_ONCE = 10;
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

// `then` is called once the sentence has been corrected.
function quotation(mention, withWhole = false, then = null) {
  const { review, start, end, polarity } = mention;
  const words = (first, last) => [
    review.text.slice(first, start), el("mark", {}, review.text.slice(start, end)), review.text.slice(end, last)];
  const [first, last, isLate, isShort] = sentenceOf(mention);
  const body = el("p", { dir: "auto" }, isLate && "… ", words(first, last), isShort && " …");
  const facts = [review.rating !== null && `rated ${review.rating}`, data.by?.labels[review.segment], `review ${review.id}`];
  const whole = button("whole review", () => body.replaceChildren(...words(0, review.text.length)), { className: "link" });
  const hasMore = withWhole && last - first < review.text.trim().length;
  const done = then ?? ((now) => quote.replaceWith(Object.assign(quotation(now, withWhole), { tabIndex: -1 })));
  const correct = button(mention.code ? `corrected: ${mention.group}` : "correct", () => {
    correct.replaceWith(sentenceForm(mention, done));
    quote.querySelector("input").focus();
  }, { className: "link correct" });
  const quote = el("blockquote", { className: `of-${SENTIMENTS[polarity]}` }, body,
    el("small", {}, facts.filter(Boolean).join(" · "), hasMore && [" · ", whole]), sentenceAround(mention) && correct);
  return quote;
}

function openDialog(title, ...content) {
  $("evidence-title").textContent = title;
  fill("evidence-body", content);
  if ($("evidence").open) $("close-evidence").focus();
  else $("evidence").showModal();
}

function openEvidence(title, mentions, ...above) {
  const { all } = ranked(mentions);
  const list = el("div", {});
  const more = button("More", () => {
    const next = all.slice(list.children.length, list.children.length + QUOTES_AT_ONCE);
    const quotes = next.map((mention) => quotation(mention, true));
    list.append(...quotes);
    more.hidden = list.children.length === all.length;
    if (list.children.length > QUOTES_AT_ONCE) Object.assign(quotes[0], { tabIndex: -1 }).focus();
  });
  const sample = data.complete ? "" : ` in this page’s sample of ${number(reviews.length)}`;
  more.onclick();
  openDialog(title, above, hint(`${plural(all.length, "review")}${sample}, the clearest first.`), list, more);
}

// A number that opens its sentences.
function figure(label, title, mentions) {
  return button(label, () => openEvidence(title, mentions()), { className: "figure", title: `Read: ${title}` });
}

function countButton(node, polarity, label) {
  const [verb, count] = { [NEGATIVE]: ["Criticism of", "criticising"], [POSITIVE]: ["Praise for", "praising"] }[polarity] ?? ["Mentions of", "reviews"];
  const mentions = () => (polarity === undefined ? mentionsOf(node) : judged(mentionsOf(node), polarity));
  return figure(label ?? shown(node, node.figures[count]), `${verb} ${node.name}`, mentions);
}
