// Search, over the names, the phrases and the text of every review that the page holds.

let query = "";

// The nodes whose name or phrases match, or null when nothing is searched for.
function matchingNodes() {
  if (!query) return null;
  const has = (text) => text.toLowerCase().includes(query);
  const hits = [...tree.nodes.values()].filter((node) => has(node.name) || node.uses.some(({ phrase }) => phrase.spellings.some(has)));
  return hits.length ? new Set(hits) : null;
}

function matchingSentences() {
  const pattern = new RegExp(query.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]"), "gi");
  return reviews.flatMap((review) => [...review.text.matchAll(pattern)].map((match) => (
    { review, start: match.index, end: match.index + match[0].length, polarity: NEUTRAL, merit: 0 })));
}

// The opinion of a match's sentence that is nearest to it; or else the match itself.
function opinionAt(match) {
  const gap = ({ start, end }) => Math.max(start - match.end, match.start - end);
  const found = sentenceAround(match)?.mentions.filter(({ group }) => group !== IGNORE);
  return found && (found.sort((a, b) => gap(a) - gap(b))[0] ?? match);
}

function drawMatches() {
  if (!query) return fill("matches");
  const found = matchingSentences();
  const sample = data.complete ? "" : ` of this page’s sample of ${number(reviews.length)}`;
  const open = () => openEvidence(`“${query}”`, found, found.length > 0 && topicForm([...new Set(found.map(opinionAt))].filter(Boolean)));
  fill("matches",
    `“${query}” is in `, button(plural(reviewsOf(found).size, "review"), open, { className: "figure", title: `Read: “${query}”` }), sample,
    ` and ${plural(matchingNodes()?.size ?? 0, "topic")}.`);
}

function search() {
  query = $("search").value.trim().toLowerCase();
  const weight = (node) => node.uses.reduce((sum, { phrase, count }) => sum + count * phrase.text.includes(query), 0);
  const best = [...(matchingNodes() ?? [])].sort((a, b) => weight(b) - weight(a))[0];
  drawMatches();
  choose(best?.name ?? chosenName, false);
}
