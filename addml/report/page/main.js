// Draw the page, and draw it again after each correction.

function redraw() {
  tree = buildTree(currentEdits());
  chooseReviews();
  countTree();
  countIssues();
  editing = [];
  if (!tree.nodes.has(chosenName)) chosenName = (priorities()[0] ?? tree.root).name;
  fill("node-names", [...tree.nodes.keys()].sort().map((value) => el("option", { value })));
  drawFilters();
  drawTotals();
  drawOverTime();
  drawUrgent();
  drawIssues();
  drawPriorities();
  drawPraise();
  drawTree();
  drawMatches();
  drawDetail();
  drawComparisons();
  if (data.earlier) drawChanges();
  drawCheckButton();
  drawDoubts();
  drawEditsInForce();
  drawEditBar();
}

function drawNotes() {
  const method = "Every count is of reviews, and a topic’s count includes the topics below it. Topics and sentiment are " +
    "automatic, and some will be wrong. E-mail addresses, telephone numbers and card numbers are masked; names are not. recurring-issues.csv, by-topic.csv and by-review.csv have the figures.";
  const sample = !data.complete && `The counts are exact, but the quotes and the search use a random sample of ${plural(reviews.length, "review")}. ` +
    "After a correction or under a filter, ≈ marks a count that is estimated from it.";
  fill("notes-body", el("ul", {}, [method, sample, ...data.notes].filter(Boolean).map((note) => el("li", {}, note))));
}

function onEscape(event) {
  if (event.key !== "Escape" || $("evidence").open) return;
  if (editing.length) {
    editing = [];
    drawDetail();
    $("detail").querySelector(".chips button").focus();
  } else if ($("detail").contains(event.target)) $("tree").querySelector("[aria-current]")?.focus();
}

// A click on the backdrop reaches the dialog itself. The second of a double click that opened it does not count.
function closeIfOutside({ target, clientX, clientY, detail }) {
  const { left, right, top, bottom } = $("evidence").getBoundingClientRect();
  if (target === $("evidence") && detail < 2 && (clientX < left || clientX > right || clientY < top || clientY > bottom)) $("evidence").close();
}

$("search").oninput = search;
$("undo").onclick = undo;
$("check").onclick = openCheck;
$("download").onclick = downloadEdits;
$("load").onclick = () => $("edits-file").click();
$("edits-file").onchange = async ({ target }) => {
  $("load-error").textContent = loadEdits(await target.files[0].text()) || "";
  target.value = "";
};
$("quote-reviews").onchange = drawQuestion;
$("copy-question").onclick = ({ target }) => copy(target, $("question").value);
$("copy-summary").onclick = ({ target }) => copy(target, summaryText());
$("close-evidence").onclick = () => $("evidence").close();
$("evidence").onclick = closeIfOutside;
$("evidence").onclose = () => {
  if ($("evidence").open || !openList) return;
  openList = null;
  writeAddress();
};
addEventListener("popstate", readAddress);
addEventListener("keydown", onEscape);
addEventListener("keydown", onCheckKey);
addEventListener("storage", ({ key }) => key === STORAGE_KEY && [restoreLog(), redraw()]);
addEventListener("beforeunload", (event) => pendingActions().length && !isKept && event.preventDefault());

restoreLog();
drawNotes();
drawQuestion();
if (data.suggestions.length) drawSuggestions();
readAddress();
if (location.hash.includes("topic=") && !openList && chosenName !== priorities()[0]?.name) $("detail").scrollIntoView();
