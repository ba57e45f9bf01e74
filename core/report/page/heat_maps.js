// Square tables in colour: the similarity of models, and confusion matrices.

// A cell is {row, column, fill, text, title}. Cells shrink to fit `across` maps in a row, and show
// their text if it fits. Rows and columns go by number: names may be alike once they are shortened.
function heatMap({ title, names, cells, across, largestCell, axes = {} }) {
  const labels = names.map((name) => fitted(name, 170));
  const shown = (index) => index % Math.ceil(names.length / 50) === 0;
  const labelWidth = d3.max(labels, textWidth);
  const marginLeft = labelWidth + 10 + (axes.y ? 22 : 0);
  const room = (pageWidth + panelGap) / across - panelGap - marginLeft - 4;
  const side = Math.floor(Math.min(names.length * largestCell, room));
  const cell = side / names.length;
  const isSlanted = labelWidth > cell - 2;
  const marginBottom = (isSlanted ? Math.ceil(labelWidth * 0.72) + 20 : 22) + (axes.x ? 20 : 0);
  const domain = d3.range(names.length);
  const axis = {
    type: "band",
    domain,
    ticks: domain.filter(shown),
    tickFormat: (index) => labels[index],
    tickSize: 0,
    tickPadding: 5,
    padding: 0,
    round: false,
  };
  const at = { x: "column", y: "row" };
  const fontSize = Math.min(
    12,
    (font.size * (cell - 3)) / d3.max(cells, ({ text }) => textWidth(text)),
  );
  const ink = ({ fill }) => (d3.lab(fill).l < 58 ? "white" : "#1a1a1a");
  return {
    title,
    options: {
      width: marginLeft + side + 4,
      height: 2 + side + marginBottom,
      marginLeft,
      marginBottom,
      marginTop: 2,
      marginRight: 4,
      x: { ...axis, label: axes.x ?? null, tickRotate: isSlanted ? -45 : 0 },
      y: { ...axis, label: axes.y ?? null },
      color: { type: "identity" },
      marks: [
        Plot.cell(cells, { ...at, fill: "fill", title: "title", inset: cell > 12 ? 0.5 : 0 }),
        fontSize >= 7
          ? Plot.text(cells, { ...at, text: "text", fill: ink, fontSize, pointerEvents: "none" })
          : null,
        Plot.frame({ stroke: "#bbb" }),
      ],
    },
  };
}

// Each of `tables` is [title, list of [first, second, value]]. Their one scale of colours reaches
// from 1 down to `floor` at least, so that a small difference doesn't look like a large one.
function similaritySvg(variants, tables, floor) {
  const least = d3.min(tables, ([, pairs]) => d3.min(pairs, ([, , value]) => value));
  const paint = d3.scaleSequential([Math.min(least, floor), 1], (share) =>
    d3.interpolateYlGnBu(0.04 + 0.86 * share),
  );
  const names = labelsOf(variants);
  const needed = Math.min(170, d3.max(names, textWidth)) + 40 * names.length;
  const across = Math.max(
    1,
    Math.min(Math.floor(pageWidth / (needed + 30)), tables.length === 4 ? 2 : 3),
  );
  return compose(
    tables.map(([title, pairs]) => {
      const cells = pairs.flatMap(([a, b, value]) =>
        (a === b
          ? [[a, b]]
          : [
              [a, b],
              [b, a],
            ]
        ).map(([row, column]) => ({
          row,
          column,
          fill: paint(value),
          text: value.toFixed(3),
          title: `${names[row]} and ${names[column]}: ${value}`,
        })),
      );
      return heatMap({ title, names, cells, across, largestCell: 56 });
    }),
    paint,
  );
}

function predictionsFigure({ variants, cosine, agreement }) {
  const tables = [
    ["Cosine", cosine],
    ["Share equal", agreement],
  ].filter(([, pairs]) => pairs.length);
  return (
    tables.length > 0 &&
    figure({
      title: "Similarity of predictions",
      caption:
        "The cosine between two models' vectors of predicted class numbers on the test set, and the share of " +
        "samples on which they agree, averaged over all pairs of runs. The diagonal compares a variant's own seeds.",
      draw: () => similaritySvg(variants, tables, 0.9),
    })
  );
}

function weightsFigure({ variants, weights }) {
  const tables = weights
    .map((pairs, layer) => [`Layer ${layer + 1}`, pairs])
    .filter(([, pairs]) => pairs.length);
  return (
    tables.length > 0 &&
    figure({
      title: "Similarity of weights",
      caption:
        "The cosine between a layer's weights in two models with the same seed, averaged over seeds.",
      draw: () => similaritySvg(variants, tables, 0),
    })
  );
}

function confusionCells({ confusion, trainers }, classes) {
  const paint = d3.interpolateLab("white", colourOf(trainers));
  return confusion.flatMap((counts, row) => {
    const total = d3.sum(counts);
    return counts.flatMap((count, column) =>
      count === 0
        ? []
        : {
            row,
            column,
            fill: paint(Math.sqrt(count / total)),
            text: count / total < 0.005 ? "·" : ((100 * count) / total).toFixed(0),
            title: `${classes[row]} taken for ${classes[column]}: ${count} of ${total}`,
          },
    );
  });
}

// All side by side while they are small, else one at a time.
function confusionFigure({ classes }, { variants }) {
  if (!variants[0].confusion.length) return null;
  const series = seriesOf(variants);
  const isAll = classes.length <= 12 && series.length <= 12;
  const crowd = d3.max(classes, textWidth) > 40 || series.length === 4 ? 2 : 3;
  const panel = ({ label, variant }) =>
    heatMap({
      title: label,
      names: classes,
      cells: confusionCells(variant, classes),
      largestCell: classes.length > 5 ? 34 : 52,
      across: isAll ? Math.min(series.length, crowd) : 1,
      axes: { x: "Predicted class", y: "True class" },
    });
  return figure({
    title: "Confusion on the test set",
    caption:
      "Percent of each true class, over all seeds; a dot is under half a percent. " +
      "Colour follows the square root, so that rare errors show.",
    choiceName: "Variant",
    choices: isAll ? [] : series.map(({ label }) => label),
    draw: (choice) => compose((isAll ? series : [series[choice]]).map(panel)),
  });
}
