// Each node's counts of reviews, with all that is below it.
// A node with the same mentions as one of the run has the run's own figures. Others are counted here.

const signature = (node) => usesOf(node).map((use) => use.index).sort().join();
const savedTree = buildTree({ groups: new Map(), parents: new Map(), renames: new Map(), codes: new Map() });
const savedFigures = new Map(data.nodes.flatMap((saved, index) =>
  savedTree.nodes.has(saved.name) ? [[signature(savedTree.nodes.get(saved.name)), { ...saved, index }]] : []));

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
  if (saved) {
    return { ...saved, bySegment: data.by?.criticising[saved.index], flags: data.by?.flags[saved.index] };
  }
  return recounted(mentionsOf(node), NEGATIVE);
}

// `polarity` is that of the reviews which are counted by segment.
function recounted(mentions, polarity) {
  const scaled = (count) => Math.round((count * data.reviews) / reviews.length);
  const raising = [...reviewsOf(judged(mentions, polarity))];
  return {
    reviews: scaled(reviewsOf(mentions).size),
    praising: scaled(reviewsOf(judged(mentions, POSITIVE)).size),
    criticising: scaled(reviewsOf(judged(mentions, NEGATIVE)).size),
    bySegment: data.by?.labels.map((_, i) => scaled(raising.filter((review) => review.segment === i).length)),
    rating: null,
    effect: null,
    cost: null,
    words: [],
    recounted: true,
    estimated: !data.complete,
  };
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
    const figures = mentions.length === all.length ? saved : recounted(mentions, saved.polarity);
    return { ...saved, name: saved.isNamed ? saved.label : `“${saved.label}”`, mentions, topic, figures };
  });
}

const issuesIn = (list) => data.ranked[list].map((index) => issues[index]).filter(({ figures }) => figures.reviews);

function issuesOf(node, polarity) {
  const within = new Set(below(node));
  const own = issues.filter((issue) => issue.polarity === polarity && within.has(issue.topic) && issue.figures.reviews);
  return own.sort((a, b) => b.figures.reviews - a.figures.reviews);
}
