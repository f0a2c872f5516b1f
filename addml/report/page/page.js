// The data, and the small pieces that every part of the page is made of.
// Text from reviews only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const SENTIMENTS = ["negative", "neutral", "positive"];
const [NEGATIVE, NEUTRAL, POSITIVE] = [0, 1, 2];
const nodes = data.nodes;
const groups = nodes.filter((node) => node.own);
const named = new Map(nodes.map((node) => [node.name, node]));
nodes.forEach((node, index) => {
  Object.assign(node, { index, children: [] });
  nodes[node.parent]?.children.push(node);
});

const $ = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const below = (node) => [node, ...node.children.flatMap(below)];

function percent(part, whole) {
  if (!whole) return "–";
  const share = (100 * part) / whole;
  return `${share > 0 && share < 10 ? share.toFixed(1) : Math.round(share)}%`;
}

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

const button = (label, onclick, className = "") => el("button", { type: "button", onclick, className }, label);
const hint = (text) => el("p", { className: "hint" }, text);
const link = (name) => (named.has(name) ? button(name, () => show(named.get(name), true), "link") : name);

function bar(counts) {
  const label = counts.map((count, i) => `${number(count)} ${SENTIMENTS[i]}`).join(", ");
  const parts = counts.map((count, i) => el("i", { className: SENTIMENTS[i], style: `flex:${count}` }));
  return el("span", { className: "bar", role: "img", ariaLabel: label, title: label }, parts);
}

function table(header, rows) {
  const cell = (value) => (value?.tagName === "TD" ? value : el("td", {}, value));
  const head = el("tr", {}, header.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...rest]) => el("tr", {}, el("th", { scope: "row" }, name), rest.map(cell)));
  return el("div", { className: "scroll" }, el("table", {}, el("thead", {}, head), el("tbody", {}, body)));
}
