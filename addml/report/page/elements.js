// The small pieces that every part of the page is made of.
// Text from reviews only ever becomes text nodes.
"use strict";

const SENTIMENTS = ["negative", "neutral", "positive"];
const JUDGEMENTS = ["a complaint", "a neutral mention", "praise"];
const [NEGATIVE, NEUTRAL, POSITIVE] = [0, 1, 2];

const $ = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
const points = (value) => `${Math.abs(value).toFixed(1)} ${value < 0 ? "lower" : "higher"}`;

function percent(part, whole) {
  if (!whole) return "–";
  return `${((100 * part) / whole).toFixed(1)}%`;
}

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const button = (label, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, label);
// For a button whose place the next one takes: the second click of a double click is not meant for that.
const actionButton = (label, action, properties) => button(label, (event) => event.detail > 1 || action(), properties);
const hint = (...text) => el("p", { className: "hint" }, text);
const fill = (id, ...children) => $(id).replaceChildren(...el("div", {}, children).childNodes);

// A table whose first column names the rows, and stays in view while the others scroll.
function table(label, header, rows) {
  const cell = (value) => (value?.tagName === "TD" ? value : el("td", {}, value));
  const head = el("tr", {}, header.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...rest]) => el("tr", {}, el("th", { scope: "row" }, name), rest.map(cell)));
  const grid = el("table", { ariaLabel: label }, el("thead", {}, head), el("tbody", {}, body));
  roving(grid);
  return el("div", { className: "scroll" }, grid);
}

// One Tab stop for all the buttons of a table or a list. The arrow keys move among them.
function roving(holder) {
  const buttons = () => [...holder.querySelectorAll("button")].filter((each) => !each.closest("[hidden]"));
  const rest = (current) => holder.querySelectorAll("button").forEach((each) => (each.tabIndex = each === current ? 0 : -1));
  rest(holder.querySelector("[aria-current]") ?? buttons()[0]);
  holder.addEventListener("focusin", (event) => event.target.tagName === "BUTTON" && rest(event.target));
  holder.addEventListener("keydown", (event) => {
    const next = event.target.tagName === "BUTTON" && neighbour(buttons(), event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return holder;
}

function neighbour(buttons, current, key) {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
  const row = current.closest("tr, .row");
  if (!step || !row || key === "ArrowRight" || key === "ArrowLeft") return buttons[buttons.indexOf(current) + step];
  const column = current.closest("td, th")?.cellIndex;
  if (column !== undefined) {
    const others = buttons.filter((each) => each === current || (each.closest("tr") !== row && each.closest("td, th").cellIndex === column));
    return others[others.indexOf(current) + step] ?? current;
  }
  const rows = [...new Set(buttons.map((each) => each.closest("tr, .row")))];
  const cells = (some) => buttons.filter((each) => some?.contains(each));
  const others = cells(rows[rows.indexOf(row) + step]);
  return others[Math.min(cells(row).indexOf(current), others.length - 1)];
}
