// Each node's counts of reviews, with all that is below it.
// A node with the same mentions as one of the run has the run's own figures. Others are counted here.

const signature = (node) => usesOf(node).map((use) => use.index).sort((a, b) => a - b).join();
const savedTree = buildTree({ groups: new Map(), parents: new Map() });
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
  const mentions = mentionsOf(node);
  const scaled = (count) => Math.round((count * data.reviews) / reviews.length);
  const critics = [...reviewsOf(judged(mentions, NEGATIVE))];
  return {
    reviews: scaled(reviewsOf(mentions).size),
    praising: scaled(reviewsOf(judged(mentions, POSITIVE)).size),
    criticising: scaled(critics.length),
    bySegment: data.by?.labels.map((_, i) => scaled(critics.filter((review) => review.segment === i).length)),
    effect: null,
    cost: null,
    words: [],
    recounted: true,
    estimated: !data.complete,
  };
}

const shown = (node, count) => (node.figures.estimated ? "≈" : "") + number(count);

// Each recurring issue of the run, under the node that now has most of its mentions.
function issuesOf(node, polarity) {
  const own = Map.groupBy(judged(mentionsOf(node), polarity), (mention) => mention.issue);
  const untouched = new Set(node.figures.recounted ? [] : below(node).map((each) => each.figures.index));
  const issues = data.issues.map(([saved, side, text, count], index) => {
    const mentions = own.get(index) ?? [];
    const exact = untouched.has(saved) && side === polarity;
    return { text, mentions, count: exact ? count : Math.round((reviewsOf(mentions).size * data.reviews) / reviews.length) };
  });
  return issues.filter((issue) => issue.count > 1).sort((a, b) => b.count - a.count);
}
