// The tree of topics.

const closed = new Set(); // the names of folded nodes

function drawTree() {
  const hadFocus = $("tree").contains(document.activeElement);
  const hits = matchingNodes();
  const most = Math.max(...tree.root.children.flatMap(({ figures }) => [figures.praising, figures.criticising]), 1);
  fill("tree", roving(el("ul", {}, branch(tree.root, hits, most))));
  if (hadFocus) $("tree").querySelector("[aria-current]")?.focus();
}

function branch(node, hits, most) {
  if (hits && !below(node).some((each) => hits.has(each))) return null;
  const isOpen = Boolean(hits) || !closed.has(node.name);
  const list = el("ul", { hidden: !isOpen }, node.children.map((child) => branch(child, hits, most)));
  const fold = button(isOpen ? "▾" : "▸", () => {
    list.hidden = !list.hidden;
    closed[list.hidden ? "add" : "delete"](node.name);
    Object.assign(fold, { textContent: list.hidden ? "▸" : "▾", ariaExpanded: String(!list.hidden) });
  }, { className: "fold", ariaLabel: `Open or close ${node.name}`, ariaExpanded: String(isOpen) });
  const name = Object.assign(link(node), { ariaCurrent: node.name === chosenName ? "true" : null });
  const meter = (polarity, count) => el("span", { className: `half of-${SENTIMENTS[polarity]}` },
    countButton(node, polarity),
    el("span", {}, node !== tree.root && el("i", { className: `meter ${SENTIMENTS[polarity]}`, style: `width:${(100 * count) / most}%` })));
  const row = el("div", { className: `row ${node.children.length ? "parent" : ""}` },
    name, node.children.length > 0 && fold,
    el("span", { className: "all" }, countButton(node)),
    meter(NEGATIVE, node.figures.criticising), meter(POSITIVE, node.figures.praising));
  return el("li", {}, row, node.children.length > 0 && list);
}
