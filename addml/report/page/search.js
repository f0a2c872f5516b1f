// Search, over the names, the phrases and the text of every review that the page holds.

const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
let query = "";
let terms = [];

// A pattern for each word, which matches from a word's start, and for each phrase in quotation marks.
function termsOf(text) {
  const parts = [...text.replace(/[“”„«»]/g, '"').replace(/^['‘](.+)['’]$/, '"$1"').matchAll(/"([^"]*)("?)|[^\s",]+/g)];
  return parts.map(([word, quoted, closed]) => [(quoted ?? word).trim(), closed]).filter(([words]) => words).map(([words, closed]) => {
    const literal = words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]?").replace(/[\s-]+/g, "[\\s-]+");
    const edge = (side) => (UNSPACED.test(words) ? "" : `(?${side}[\\p{L}\\p{N}])`);
    return new RegExp(edge("<!") + literal + (closed ? edge("!") : "[\\p{L}\\p{M}]*".repeat(!UNSPACED.test(words))), "iu");
  });
}

const matches = (text) => terms.length > 0 && terms.every((term) => term.test(text));

// The nodes whose name or phrases match, or null when none does.
function matchingNodes() {
  const hits = [...tree.nodes.values()].filter((node) => matches(node.name) || node.uses.some(({ phrase }) => phrase.spellings.some(matches)));
  return hits.length ? new Set(hits) : null;
}

// In each matching review, a match in each of the sentences that have most of the terms.
function matchingSentences() {
  return view.held.filter(({ text }) => matches(text)).flatMap((review) => {
    const places = [...sentencesOf(review), { first: 0, text: review.text, isWhole: true }].map(({ first, text, isWhole }) => {
      const found = terms.map((term) => term.exec(text)).filter(Boolean);
      return { worth: isWhole ? 0.5 : found.length, start: first + found[0]?.index, length: found[0]?.[0].length };
    });
    const best = Math.max(...places.map(({ worth }) => worth));
    return places.filter(({ worth }) => worth === best).map(({ start, length }) => ({ review, start, end: start + length, polarity: NEUTRAL, merit: 20 * best }));
  });
}

// The opinion of a match's sentence that is nearest to it; or else the match itself.
function opinionAt(match) {
  const gap = ({ start, end }) => Math.max(start - match.end, match.start - end);
  const found = sentenceAround(match)?.mentions.filter(({ group }) => group !== IGNORE);
  return found && (found.sort((a, b) => gap(a) - gap(b))[0] ?? match);
}

const queryTitle = () => `“${query.replace(/^["“]|["”]$/g, "")}”`;

function openMatches() {
  const found = matchingSentences();
  openEvidence(queryTitle(), found, [], found.length > 0 && topicForm([...new Set(found.map(opinionAt))].filter(Boolean)));
}

function drawMatches() {
  if (!terms.length) return fill("matches");
  const count = view.held.filter(({ text }) => matches(text)).length;
  const sample = data.complete ? "" : ` of this page’s sample of ${number(view.held.length)}`;
  return fill("matches", `${queryTitle()} is in `, data.quotes && [figure(plural(count, "review"), ["search"]), sample, " and "],
    `${plural(matchingNodes()?.size ?? 0, "topic")}.`);
}

function setQuery(text) {
  [query, terms] = [text.trim(), termsOf(text)];
  if ($("search").value.trim() !== query) $("search").value = query;
}

function search() {
  setQuery($("search").value);
  const weight = (node) => sum(node.uses.map(({ phrase, count }) => count * matches(phrase.text)));
  const best = [...(matchingNodes() ?? [])].sort((a, b) => weight(b) - weight(a))[0];
  drawMatches();
  choose(best?.name ?? chosenName, false, true);
}
