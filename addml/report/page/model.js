// The run's data, as it was before any correction on this page.

const data = JSON.parse(document.getElementById("data").textContent);
const IGNORE = "(ignore)";
const TOP = "(top)";
const AUTO = "(auto)";
const CODED = -2; // in place of a rank among the doubtful mentions

// A phrase's group is its commonest. A use is a phrase in one group, with those of its mentions.
const savedName = (node) => data.nodes[node]?.name ?? IGNORE;
const phrases = data.phrases.map(([node, ...spellings]) => (
  { spellings, text: spellings[0], saved: savedName(node), count: 0, mentions: [] }));
const bySpelling = new Map(phrases.flatMap((phrase) => phrase.spellings.map((spelling) => [spelling, phrase])));
const savedUses = data.uses.map(([phrase, node, count], index) => (
  { index, count, phrase: phrases[phrase], saved: savedName(node), mentions: [] }));
savedUses.forEach(({ phrase, count }) => (phrase.count += count));

const issueMentions = data.issues.map(() => []);
const doubtful = [];
const reviews = data.held.map(([id, rating, choices, band, text, numbers, cuts]) => {
  const review = { id, rating, choices, band, text, cuts, mentions: [] };
  for (let at = 0; at < numbers.length; at += 9) {
    const [use, start, length, before, after, polarity, merit, issue, rank] = numbers.slice(at, at + 9);
    const mention = { review, use: savedUses[use], start, end: start + length, before, after, polarity, merit, issue };
    Object.assign(mention, { savedPolarity: polarity, isCoded: rank === CODED });
    if (rank >= 0) doubtful[rank] = { mention, alternatives: data.doubtful[rank] };
    for (const list of [issueMentions[issue], review.mentions, mention.use.mentions, mention.use.phrase.mentions]) list?.push(mention);
  }
  return review;
});

// What a sentence keeps however it is copied or typed. The command has the same function.
const textKey = (text) => text.replace(/[\s!-/:-@[-`{-~¡«´»¿\u2000-\u206f\u3000-\u303f！，？]+/g, "").toLowerCase() || text.trim();

// A review's sentences, each with where it starts and its mentions.
function sentencesOf(review) {
  if (review.sentences) return review.sentences;
  const byStart = Map.groupBy(review.mentions, ({ start, before }) => start - before);
  const found = [...byStart].map(([first, mentions]) => ({ first, last: mentions[0].end + mentions[0].after, mentions }));
  for (let at = 0; at < review.cuts.length; at += 2) found.push({ first: review.cuts[at], last: review.cuts[at] + review.cuts[at + 1], mentions: [] });
  return (review.sentences = found.map((each) => ({ ...each, review, text: review.text.slice(each.first, each.last) })));
}

let sentenceIndex = null;
function sentencesWithKey(key) {
  sentenceIndex ??= Map.groupBy(reviews.flatMap(sentencesOf), ({ text }) => textKey(text));
  return sentenceIndex.get(key) ?? [];
}
