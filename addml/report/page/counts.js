// Each node's counts of reviews, with all that is below it.
// A node with the same mentions as one of the run has the run's own figures. Others are counted here.

const signature = (node) => usesOf(node).map((use) => use.index).sort().join();
const savedTree = buildTree({ groups: new Map(), parents: new Map(), renames: new Map(), codes: new Map() });
const savedFigures = new Map(data.nodes.flatMap((saved, index) =>
  savedTree.nodes.has(saved.name) ? [[signature(savedTree.nodes.get(saved.name)), { ...saved, row: index }]] : []));

const reviewsOf = (mentions) => new Set(mentions.map((mention) => mention.review));
const judged = (mentions, polarity) => mentions.filter((mention) => mention.polarity === polarity);

function countTree() {
  for (const node of tree.nodes.values()) node.figures = figuresOf(node);
  const last = (node) => Number(node.name === tree.other);
  for (const node of tree.nodes.values()) {
    node.children.sort((a, b) => last(a) - last(b) || b.figures.reviews - a.figures.reviews);
  }
}

function figuresOf(node) {
  const saved = savedFigures.get(signature(node));
  return saved && !isFiltered() ? saved : recounted(mentionsOf(node), saved, "criticising");
}

// Under a filter, a review that raises the item is taken to cost what it does in the whole file.
function recounted(mentions, saved, raising) {
  const own = reviewsOf(mentions);
  const counts = {
    reviews: scaled(own.size),
    praising: scaled(reviewsOf(judged(mentions, POSITIVE)).size),
    criticising: scaled(reviewsOf(judged(mentions, NEGATIVE)).size),
  };
  const isCosted = Boolean(saved?.cost && view.reviews) && !filter.ratings;
  const cost = isCosted ? (saved.cost * counts[raising] * data.reviews) / (saved[raising] * view.reviews) : null;
  const effect = isCosted ? saved.effect : null;
  return { ...counts, rating: meanRating([...own]), effect, cost, isCostEstimated: true, words: saved?.words ?? [], recounted: !saved, estimated: !data.complete };
}

const shown = (node, count) => (node.figures.estimated ? "≈" : "") + number(count);

// The run's issues as the corrections leave them. Each stands under the topic with most of its mentions.
let issues = [];

function countIssues() {
  issues = data.issues.map((saved, index) => {
    const all = issueMentions[index];
    const mentions = all.filter(({ group, polarity }) => group !== IGNORE && polarity === saved.polarity);
    const byGroup = [...Map.groupBy(mentions, ({ group }) => group)].sort((a, b) => b[1].length - a[1].length);
    const isMoved = mentions.some(({ use, group }) => group !== use.saved);
    const topic = (isMoved ? null : tree.nodes.get(saved.topic)) ?? tree.nodes.get(byGroup[0]?.[0]);
    const whole = mentions.length === all.length ? { ...saved, row: data.nodes.length + index } : null;
    const figures = whole && !isFiltered() ? whole : recounted(chosen(mentions), whole, "reviews");
    return { ...saved, name: saved.isNamed ? saved.label : `“${saved.label}”`, mentions: chosen(mentions), topic, figures };
  });
}

function issuesIn(list) {
  const ranked = data.ranked[list].map((index) => issues[index]).filter(({ figures, topic }) => figures.reviews && topic);
  const harm = ({ figures }) => (list === "complaints" ? Number(Math.max(figures.cost, 0).toFixed(3)) : 0);
  return isFiltered() ? ranked.sort((a, b) => harm(b) - harm(a) || b.figures.reviews - a.figures.reviews) : ranked;
}

function issuesOf(node, polarity) {
  const nodes = new Set(below(node));
  const own = issues.filter((issue) => issue.polarity === polarity && nodes.has(issue.topic) && issue.figures.reviews);
  return own.sort((a, b) => b.figures.reviews - a.figures.reviews);
}
