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
  const pattern = new RegExp(query.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]"), "i");
  return reviews.flatMap((review) => {
    const match = pattern.exec(review.text);
    return match ? [{ review, start: match.index, end: match.index + match[0].length, polarity: NEUTRAL, merit: 0 }] : [];
  });
}

function drawMatches() {
  if (!query) return fill("matches");
  const found = matchingSentences();
  const sample = data.complete ? "" : ` of this page’s sample of ${number(reviews.length)}`;
  fill("matches",
    `“${query}” is in `, figure(plural(found.length, "review"), `“${query}”`, () => found), sample,
    ` and ${plural(matchingNodes()?.size ?? 0, "topic")}.`);
}

function search() {
  query = $("search").value.trim().toLowerCase();
  const weight = (node) => node.uses.reduce((sum, { phrase, count }) => sum + count * phrase.text.includes(query), 0);
  const best = [...(matchingNodes() ?? [])].sort((a, b) => weight(b) - weight(a))[0];
  drawMatches();
  choose(best?.name ?? chosenName, false);
}
