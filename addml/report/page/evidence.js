// The sentences behind a number.

const QUOTES_AT_ONCE = 10;
const REACH = 140; // characters on each side of a phrase
const READABLE_LENGTH = 80;

// The bounds of a mention's sentence within its review.
function sentenceOf({ review: { text }, start, end }) {
  const first = Math.max(start - REACH, 0);
  const before = text.slice(first, start).split(/[.!?。]\s|\n/).at(-1);
  const after = text.slice(end, end + REACH).match(/^[^\n]*?(?:[.!?。](?=\s|$)|(?=\n)|$)/)[0];
  return [start - before.length, end + after.length];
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

function quotation(mention, withWhole = false) {
  const { review, start, end, polarity } = mention;
  const words = (first, last) => [
    review.text.slice(first, start), el("mark", {}, review.text.slice(start, end)), review.text.slice(end, last)];
  const [first, last] = sentenceOf(mention);
  const body = el("p", { dir: "auto" }, start - first === REACH && "…", words(first, last), last - end === REACH && "…");
  const facts = [review.rating !== null && `rated ${review.rating}`, data.by?.labels[review.segment], `review ${review.id}`];
  const whole = button("whole review", () => body.replaceChildren(...words(0, review.text.length)), { className: "link" });
  const hasMore = withWhole && last - first < review.text.trim().length;
  return el("blockquote", { className: `of-${SENTIMENTS[polarity]}` }, body,
    el("small", {}, facts.filter(Boolean).join(" · "), hasMore && [" · ", whole]));
}

function openEvidence(title, mentions) {
  const { all } = ranked(mentions);
  const list = el("div", {});
  const more = button("More", () => {
    const next = all.slice(list.children.length, list.children.length + QUOTES_AT_ONCE);
    const quotes = next.map((mention) => quotation(mention, true));
    list.append(...quotes);
    more.hidden = list.children.length === all.length;
    if (list.children.length > QUOTES_AT_ONCE) Object.assign(quotes[0], { tabIndex: -1 }).focus();
  });
  $("evidence-title").textContent = title;
  const sample = data.complete ? "" : ` in this page’s sample of ${number(reviews.length)}`;
  fill("evidence-body", hint(`${plural(all.length, "review")}${sample}, the clearest first.`), list, more);
  more.onclick();
  $("evidence").showModal();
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
