// The first screen's lists of issues, and the view of one issue.

const TO_FIX = 10;
const AT_THE_SIDE = 3;

function issueButton(issue, label = issue.name) {
  return button(label, () => openIssue(issue), { className: "figure", title: `Read: ${issue.name}` });
}

function issueCell(issue) {
  const { topic } = issue;
  const toTopic = () => {
    $("evidence").close();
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
    issueButton(issue, percent(issue.figures.reviews, data.reviews)),
    ...(isCosted ? [issue.figures.rating?.toFixed(1) ?? "–", costCell(issue, some)] : []),
  ]);
  return table(title, ["What they say, and its topic", "Reviews", "Share of all", ...(isCosted ? ["Their mean rating", COST] : [])], rows);
}

function drawIssueList(id, title, all, most, note) {
  const withRatings = id === "to-fix";
  const more = all.length > most &&
    button(`All ${number(all.length)}`, () => openDialog(title, issueTable(title, all, withRatings)), { className: "link", ariaLabel: `${title}: all ${all.length}` });
  $(id).hidden = !all.length;
  fill(`${id}-body`, issueTable(title, all.slice(0, most), withRatings), (note || more) && hint(note, more));
}

function drawIssues() {
  const faults = issuesIn("complaints");
  const order = faults.some(({ figures }) => figures.cost !== null)
    ? "Ranked by how many reviews say it, and how much lower they rate. That is association, not cause. "
    : "Ranked by how many reviews say it. ";
  drawIssueList("to-fix", "Fix these first", faults, TO_FIX, `Each stands for all the reviews that say so, in any words. ${order}`);
  drawIssueList("wishes", "What they ask for", issuesIn("wishes"), faults.length ? AT_THE_SIDE : TO_FIX);
  drawIssueList("praised", "What they praise", issuesIn("praise"), AT_THE_SIDE);
}

function openIssue(issue) {
  const { reviews: count, rating, effect, flags } = issue.figures;
  const where = (flag) => data.by?.labels.filter((_, i) => flags?.[i] === flag).join(", ");
  const summary = el("p", {},
    `${shown(issue, count)} of ${plural(data.reviews, "review")} (${percent(count, data.reviews)}) say this, or the like.`,
    rating !== null && ` Their mean rating is ${rating.toFixed(1)}, against ${data.rating.toFixed(1)} for all.`,
    effect && ` Allowing for their other topics, they rate ${points(effect[0])} (likely ${signed(effect[1])} to ${signed(effect[2])}).`,
    where(1) && ` It is said more in ${where(1)}.`,
    where(-1) && ` It is said less in ${where(-1)}.`);
  openEvidence(issue.name, issue.mentions, summary, data.by?.trend && trendChart(issue), topicForm(issue.mentions));
}
