// A figure: plots side by side under a legend, in one SVG that can be saved as it is.

const pageWidth = 1020;
const leastWidth = 280; // room for a colour bar
const panelGap = 16;
const titleHeight = 22;
const font = { size: 13, family: "Helvetica, Arial, sans-serif" };

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${font.size}px ${font.family}`;

function textWidth(text) {
  return Math.ceil(ruler.measureText(text).width);
}

// Loses its middle if it must, since long names tend to differ at their ends.
function fitted(text, width) {
  const letters = [...text];
  const keep = (count) => `${letters.slice(0, count).join("")}…${letters.slice(-count).join("")}`;
  if (textWidth(text) <= width) return text;
  return keep(d3.range(100, 0, -1).find((count) => textWidth(keep(count)) <= width) ?? 1);
}

// The class of a series' marks.
const classOf = d3.scaleOrdinal(
  [],
  d3.range(1000).map((index) => `series-${index}`),
);

// Fades all series but one; without a label, none.
function singleOut(svg, label) {
  svg.selectAll("[class^=series-]").attr("opacity", label ? 0.1 : null);
  if (label) svg.selectAll(`.${classOf(label)}`).attr("opacity", null);
}

// Returns its height.
function drawLegend(svg, series, width) {
  const [sample, rowHeight] = [28, 20];
  let [x, y] = [0, 0];
  for (const { label, colour, dash } of series) {
    const text = fitted(label, width - 2 * sample);
    const extent = sample + 6 + textWidth(text);
    if (x > 0 && x + extent > width) [x, y] = [0, y + rowHeight];
    const entry = svg.append("g").attr("transform", `translate(${x}, ${y + rowHeight / 2})`);
    entry.on("pointerenter", () => singleOut(svg, label)).on("pointerleave", () => singleOut(svg));
    entry
      .append("line")
      .attr("x2", sample)
      .attr("stroke", colour)
      .attr("stroke-width", 2.5)
      .attr("stroke-dasharray", dash);
    entry
      .append("text")
      .attr("x", sample + 6)
      .attr("dy", "0.35em")
      .text(text);
    x += extent + 22;
  }
  return series.length ? y + rowHeight + 8 : 0;
}

// The same for a sequential scale of colours.
function drawColourBar(svg, paint) {
  const [low, high] = paint.domain();
  const [left, step, steps] = [44, 4, 50];
  const bar = svg.append("g").attr("class", "colours").attr("shape-rendering", "crispEdges");
  bar
    .selectAll("rect")
    .data(d3.quantize(d3.interpolate(low, high), steps))
    .join("rect")
    .attr("x", (_, index) => left + index * step)
    .attr("width", step)
    .attr("height", 12)
    .attr("fill", paint);
  const label = (value, x) => bar.append("text").attr("x", x).attr("y", 11).text(value.toFixed(2));
  label(low, left - 6).attr("text-anchor", "end");
  label(high, left + steps * step + 6);
  return 24;
}

// Plot's own SVG leans on a style sheet, which drawing programs ignore; its marks need none.
function drawPanel(svg, { title, options }, x, y) {
  const panel = svg.append("g").attr("class", "panel").attr("text-anchor", "middle");
  panel.attr("transform", `translate(${x}, ${y + (title ? titleHeight : 0)})`);
  if (title) {
    const { width, marginLeft, marginRight } = options;
    panel
      .append("text")
      .attr("x", (width + marginLeft - marginRight) / 2)
      .attr("y", -6)
      .attr("font-weight", "bold")
      .text(fitted(title, (width - marginLeft) * 0.92));
  }
  panel.node().append(...Plot.plot(options).querySelectorAll(":scope > :not(style)"));
}

// A panel is {title, options for Plot}, and all have one size. Rows are filled evenly. The legend
// is of series, or of a scale of colours.
function compose(panels, legend = []) {
  const { width, height } = panels[0].options;
  const step = { x: width + panelGap, y: height + panelGap + (panels[0].title ? titleHeight : 0) };
  const rows = Math.ceil(panels.length / Math.max(1, Math.floor((pageWidth + panelGap) / step.x)));
  const columns = Math.ceil(panels.length / rows);
  const svg = d3
    .create("svg")
    .attr("font-family", font.family)
    .attr("font-size", font.size)
    .attr("color", "#1a1a1a")
    .attr("fill", "currentColor");
  const whole = { width: Math.max(columns * step.x - panelGap, leastWidth) };
  const top = (Array.isArray(legend) ? drawLegend : drawColourBar)(svg, legend, whole.width);
  whole.height = top + rows * step.y - panelGap;
  panels.forEach((panel, index) =>
    drawPanel(svg, panel, (index % columns) * step.x, top + Math.floor(index / columns) * step.y),
  );
  return svg
    .attr("width", whole.width)
    .attr("height", whole.height)
    .attr("viewBox", [0, 0, whole.width, whole.height].join(" "))
    .node();
}

// `draw` returns the SVG for the index of one of `choices`.
function figure({ title, caption, draw, choices = [], choiceName }) {
  let svg = draw(0);
  const redraw = (choice) => svg.replaceWith((svg = draw(choice)));
  const fullTitle = () => {
    const section = whole.closest("section");
    const menus = [section.querySelector(".terms select"), whole.querySelector("select")];
    const chosen = menus.filter(Boolean).map((select) => select.value);
    return [title, section.querySelector("h2").textContent, ...chosen].join(". ");
  };
  const described = () => {
    const copy = d3.select(svg.cloneNode(true));
    copy.append("desc").text(`${fullTitle()}. ${caption}`);
    return new XMLSerializer().serializeToString(copy.node());
  };
  const save = saveButton("SVG", fullTitle, "svg", described);
  const whole = element(
    "figure",
    {},
    titleBar(title, menu(choiceName, choices, redraw), save),
    svg,
    element("figcaption", {}, caption),
  );
  return whole;
}

// A panel with two numeric axes, for a row of `count` panels. `x` and `y` are Plot's scale options
// with the axis' label, ticks and tickFormat.
function chart({ title, count, x, y, marks }) {
  const columns = [2, 2, 2, 3, 2][count] ?? 3;
  const width = count === 1 ? 620 : Math.floor((pageWidth + panelGap) / columns) - panelGap;
  const axis = { labelAnchor: "center", labelArrow: "none", tickSize: 4, fontVariant: "normal" };
  return {
    title,
    options: {
      width,
      height: count === 1 ? 360 : columns === 2 ? 310 : 270,
      marginLeft: 62,
      marginRight: 18,
      marginTop: title ? 10 : 18,
      marginBottom: 44,
      x: { ...axis, ticks: 5, labelOffset: 40, ...x },
      y: { ...axis, ticks: 6, labelOffset: 58, ...y },
      marks: [
        Plot.gridY({ ticks: y.ticks ?? 6, strokeOpacity: 0.1 }),
        Plot.frame({ anchor: "left" }),
        Plot.frame({ anchor: "bottom" }),
        marks,
      ],
    },
  };
}

function lineStyle({ label, colour, dash }) {
  return {
    stroke: colour,
    strokeDasharray: dash,
    strokeWidth: 1.75,
    strokeLinecap: "butt",
    title: () => label,
  };
}

function linearAxis(values) {
  const [low, high] = d3.extent(values);
  return { domain: low < high ? [low, high] : [low - 0.5, low + 0.5], nice: true };
}

// Linear where the values are too close for it, or not all positive.
function logAxis(values) {
  const [low, high] = d3.extent(values);
  if (!(low > 0 && high / low > 8)) return linearAxis(values);
  const decades = Math.log10(high / low);
  const leads = decades > 2.5 ? [1] : [1, 2, 5];
  const ticks = d3
    .range(Math.floor(Math.log10(low)), Math.log10(high) + 1, Math.ceil(decades / 7))
    .flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)))
    .filter((tick) => tick >= low / 1.1 && tick <= high * 1.1);
  return { type: "log", domain: [low / 1.1, high * 1.1], ticks, tickFormat: "~g" };
}
