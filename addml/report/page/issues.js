// The first screen's lists of issues, and the view of one issue.

const TO_FIX = 10;
const AT_THE_SIDE = 3;
const ISSUE_LISTS = {
  complaints: { id: "to-fix", title: "Fix these first" },
  wishes: { id: "wishes", title: "What they ask for" },
  praise: { id: "praised", title: "What they praise" },
};

function issueButton(issue, label = issue.name) {
  return figure(label, ["issue", issue.label]);
}

function issueCell(issue) {
  const { topic } = issue;
  const toTopic = () => {
    choose(topic.name, true);
  };
  const name = topic && el("small", {}, button(topic.name, toTopic, { className: "link" }), issue.isNew && " · new");
  return el("div", { className: "issue", dir: "auto" }, issueButton(issue), name);
}

function issueTable(title, some, withRatings = false) {
  const isCosted = withRatings && some.some(({ figures }) => figures.cost !== null);
  const rows = some.map((issue) => [
    issueCell(issue),
    issueButton(issue, shown(issue, issue.figures.reviews)),
    issueButton(issue, percent(issue.figures.reviews, view.reviews)),
    ...(isCosted ? [issue.figures.rating?.toFixed(1) ?? "–", costCell(issue, some)] : []),
  ]);
  return table(title, ["What they say, and its topic", "Reviews", "Share of all", ...(isCosted ? ["Their mean rating", COST] : [])], rows);
}

function openIssues(list) {
  const [{ title }, all] = [ISSUE_LISTS[list], issuesIn(list)];
  const lines = all.map((issue, i) => `${i + 1}. ${issue.name} (${issue.topic.name}): ${shareText(issue, issue.figures.reviews)}`);
  openDialog(title, asText([title, ...lines], sourceText()), issueTable(title, all, list === "complaints"));
}

function drawIssueList(list, most, note) {
  const [{ id, title }, all] = [ISSUE_LISTS[list], issuesIn(list)];
  const more = all.length > most &&
    button(`All ${number(all.length)}`, () => showList(["issues", list]), { className: "link", ariaLabel: `${title}: all ${all.length}` });
  $(id).hidden = !all.length;
  fill(`${id}-body`, issueTable(title, all.slice(0, most), list === "complaints"), (note || more) && hint(note, more));
}

function drawIssues() {
  const faults = issuesIn("complaints");
  const order = faults.some(({ figures }) => figures.cost !== null)
    ? `Ranked by how many reviews say it, and how much lower they rate${isFiltered() ? " in the whole file" : ""}. That is association, not cause. `
    : "Ranked by how many reviews say it. ";
  drawIssueList("complaints", TO_FIX, `Each stands for all the reviews that say so, in any words. ${order}`);
  drawIssueList("wishes", faults.length ? AT_THE_SIDE : TO_FIX);
  drawIssueList("praise", AT_THE_SIDE);
}

function openIssue(issue) {
  const { reviews: count, rating, effect } = issue.figures;
  const where = (flag) => data.by.flatMap(({ labels, trend }, by) => labels.filter((_, i) => !trend && segmentFigures(issue, by).flags?.[i] === flag)).join(", ");
  const summary = [
    `${shareText(issue, count)} say this, or the like.`,
    rating !== null && `Their mean rating is ${rating.toFixed(1)} ${scaleWords()}, against ${view.rating.toFixed(1)} for all.`,
    effect && !isFiltered() && `Allowing for their other topics, they rate ${points(effect[0])} (likely ${signed(effect[1])} to ${signed(effect[2])}).`,
    where(1) && `It is said more in ${where(1)}.`,
    where(-1) && `It is said less in ${where(-1)}.`,
  ].filter(Boolean).join(" ");
  const lines = [`Topic: ${issue.topic?.name}`, summary, overTimeText(issue)];
  openEvidence(issue.name, issue.mentions, lines, el("p", {}, summary), splits(issue, false), data.quotes && topicForm(issue.mentions));
}
