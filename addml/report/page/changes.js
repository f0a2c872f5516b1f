// What is new: against the saved run, and against a codebook.

function drawChanges() {
  const { reviews: then, changes, themes } = data.earlier;
  const byLabel = new Map(issues.map((issue) => [issue.label, issue]));
  const fresh = issues.filter((issue) => issue.isNew && issue.polarity === NEGATIVE && issue.figures.reviews);
  const side = (title, direction) => {
    const rows = changes.filter((change) => change[2] === direction).map(([name, critics]) => {
      const node = tree.nodes.get(name);
      const now = node ? countButton(node, NEGATIVE, percent(node.figures.criticising, view.reviews)) : "0.0%";
      return [[linkByName(name), node && withChildren(node)], percent(critics, then), now];
    });
    for (const [label, raising] of data.earlier.issues.filter((change) => change[2] === direction)) {
      const issue = byLabel.get(label);
      const name = [issue ? issueButton(issue) : `“${label}”`, issue?.polarity === POSITIVE && el("small", {}, " praise")];
      rows.push([name, percent(raising, then), issue ? issueButton(issue, percent(issue.figures.reviews, view.reviews)) : "0.0%"]);
    }
    return el("div", {}, rows.length ? table(title, [title, "Then", "Now"], rows) : hint(`No criticism ${direction} beyond chance.`));
  };
  $("changes").hidden = isFiltered(); // the saved run has no counts for a part of its reviews
  fill("changes-body",
    hint(`The share of reviews that criticise a topic, or raise an issue: of ${number(then)} then, and of ${number(view.reviews)} now. ` +
      "Only changes beyond chance are shown."),
    el("div", { className: "halves" }, side("Rose", "rose"), side("Fell", "fell")),
    el("h3", {}, "New issues"),
    fresh.length ? issueTable("New issues", fresh) : hint("None."),
    el("h3", {}, "New themes"),
    themes.length ? roving(el("div", { className: "chips" }, themes.map(linkByName))) : hint("None."));
}

function drawSuggestions() {
  const items = data.suggestions.map(({ topic, mentions, phrases: examples }) =>
    el("li", {}, el("b", {}, topic), ` (${plural(mentions, "mention")}): ${examples.join(", ")}`));
  $("suggestions").hidden = false;
  fill("suggestions-body", el("ul", {}, items));
}
