"use strict";

// The m-tau maps. sliders.py describes the data.
const data = JSON.parse(document.getElementById("map-data").textContent);
const PLOT = { x: 40, y: 8, width: 308, height: 274 };
const BAR = { x: 358, width: 12, bands: 64, ticks: 5 };
const NO_CELL = "#e5e7eb";

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Uint16Array(bytes.buffer);
}

function errorText(code) {
  if (code === 0) return "none";
  const error = data.floor * Math.exp((code - 1) * data.step);
  return error < 1e-3 ? error.toExponential(1) : error.toPrecision(3);
}

function colour(share) {
  return data.colours[Math.round(Math.min(Math.max(share, 0), 1) * (data.colours.length - 1))];
}

function add(parent, name, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function addLabel(svg, x, y, text, more = {}) {
  const centred = { "text-anchor": "middle", "dominant-baseline": "central" };
  return add(svg, "text", { x, y, ...centred, ...more }, text);
}

// The cells in the order of the data: by m, then by tau.
function layOut(map) {
  const width = PLOT.width / map.tau.length;
  const height = PLOT.height / map.m.length;
  return map.m.flatMap((m, row) =>
    map.tau.map((tau, column) => {
      const box = { x: PLOT.x + column * width, y: PLOT.y + PLOT.height - (row + 1) * height, width, height };
      return { m, tau, row, column, box, window: (m - 1) * tau, x: box.x + width / 2, y: box.y + height / 2 };
    }),
  );
}

function drawAxes(svg, map, cells) {
  const bottom = PLOT.y + PLOT.height;
  const labelled = (index, values) => index % Math.ceil(values.length / 10) === 0;
  for (const cell of cells) {
    if (cell.row === 0 && labelled(cell.column, map.tau)) addLabel(svg, cell.x, bottom + 11, cell.tau);
    if (cell.column === 0 && labelled(cell.row, map.m)) {
      addLabel(svg, PLOT.x - 5, cell.y, cell.m, { "text-anchor": "end" });
    }
  }
  addLabel(svg, PLOT.x + PLOT.width / 2, bottom + 29, "Delay τ (samples)");
  addLabel(svg, -PLOT.y - PLOT.height / 2, 8, "Embedding dimension m", { transform: "rotate(-90)" });
}

// Returns the bar's labels, from the bottom up.
function drawBar(svg) {
  const height = PLOT.height / BAR.bands;
  for (let band = 0; band < BAR.bands; band++) {
    const fill = colour(1 - band / (BAR.bands - 1));
    add(svg, "rect", { x: BAR.x, y: PLOT.y + band * height, width: BAR.width, height, fill });
  }
  return Array.from({ length: BAR.ticks }, (_, tick) => {
    const y = PLOT.y + PLOT.height * (1 - tick / (BAR.ticks - 1));
    return addLabel(svg, BAR.x + BAR.width + 4, y, "", { "text-anchor": "start" });
  });
}

class MapView {
  constructor(card, sweep) {
    this.sweep = sweep;
    [this.svg, this.slider, this.choice, this.horizon, this.readout] =
      ["svg", "input", "select", "output", ".readout"].map((part) => card.querySelector(part));
    this.choice.addEventListener("change", () => this.build());
    this.slider.addEventListener("input", () => this.paint());
    this.svg.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.pointAt(null);
    });
    this.build();
  }

  build() {
    const map = this.sweep.maps[this.choice.selectedIndex];
    this.errors = unpack(map.errors);
    this.ranges = unpack(map.ranges);
    this.cells = layOut(map);
    this.pointed = null;
    this.svg.replaceChildren();
    for (const cell of this.cells) {
      cell.square = add(this.svg, "rect", { ...cell.box, class: "cell" });
      cell.square.addEventListener("pointerenter", () => this.pointAt(cell));
    }
    drawAxes(this.svg, map, this.cells);
    this.ticks = drawBar(this.svg);
    this.outlines = add(this.svg, "g", { class: "outline" });
    this.star = addLabel(this.svg, 0, 0, "★", { class: "star" });
    this.paint();
  }

  paint() {
    const step = this.slider.valueAsNumber;
    const [low, high] = this.ranges.subarray(2 * step);
    this.horizon.value = this.sweep.horizons[step];
    this.cells.forEach((cell, index) => {
      cell.code = this.errors[step * this.cells.length + index];
      cell.square.setAttribute("fill", cell.code ? colour((cell.code - low) / (high - low)) : NO_CELL);
    });
    this.ticks.forEach((label, tick) => {
      label.textContent = errorText(low + ((high - low) * tick) / (BAR.ticks - 1));
    });
    const rank = (cell) => cell.code || Infinity;
    this.least = this.cells.reduce((least, cell) => (rank(cell) < rank(least) ? cell : least));
    this.star.setAttribute("transform", `translate(${this.least.x} ${this.least.y})`);
    this.pointAt(this.pointed);
  }

  pointAt(pointed) {
    this.pointed = pointed;
    this.outlines.replaceChildren();
    for (const cell of this.cells) {
      if (cell.window === pointed?.window) add(this.outlines, "rect", cell.box);
    }
    const cell = pointed ?? this.least;
    const settings = `m = ${cell.m}, τ = ${cell.tau}, window ${cell.window}`;
    this.readout.textContent = `${pointed ? "" : "★ Least: "}${settings}: NRMSE ${errorText(cell.code)}`;
  }
}

document.querySelectorAll(".map").forEach((card, index) => new MapView(card, data.sweeps[index]));
