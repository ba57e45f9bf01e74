// What happens over training: learning curves, and alignment with backpropagation.

// A variant's epochs, each with its place on both axes and the seeds that reached it. Seeds may
// stop early, so they are lined up stage by stage.
function timelineOf({ stages, histories }) {
  const timeline = [];
  for (const stage of stages) {
    const places = histories.map((history) =>
      d3.range(history.stage.length).filter((i) => history.stage[i] === stage.number),
    );
    for (const epoch of d3.range(d3.max(places, (own) => own.length))) {
      const values = (key) => histories.map((history, seed) => history[key]?.[places[seed][epoch]]);
      const seconds = (timeline.at(-1)?.seconds ?? 0) + d3.mean(values("seconds"));
      timeline.push({ stage, epoch: timeline.length + 1, seconds, values });
    }
  }
  return timeline;
}

// A series with its `points` for one quantity, and the `borders` at which its stages end.
function curveOf(series, { key, factor }) {
  const timeline = timelineOf(series.variant);
  const points = timeline.map(({ values, ...place }) => {
    const seeds = values(key);
    const [mean, spread] = [d3.mean(seeds), d3.deviation(seeds) ?? 0].map(
      (value) => value * factor,
    );
    const [least, most] = d3.extent(seeds).map((value) => value * factor);
    return {
      ...place,
      mean,
      hasAllSeeds: !seeds.includes(undefined),
      low: Math.max(mean - spread, least),
      high: Math.min(mean + spread, most),
    };
  });
  const borders = d3
    .pairs(timeline)
    .filter(([a, b]) => a.stage !== b.stage)
    .map(([last, next]) => ({ ...last, next: next.stage.name }));
  return { ...series, points, borders };
}

function hasPoints(curve) {
  return curve.points.some((point) => Number.isFinite(point.mean));
}

// Named if all curves that have borders agree on them; else each in its curve's colour.
function borderMarks(curves, x) {
  const staged = curves.filter((curve) => curve.borders.length);
  const style = { x, strokeDasharray: "3 3", strokeOpacity: 0.7 };
  if (
    distinct(staged, ({ borders }) => JSON.stringify(borders.map((b) => [b[x], b.next]))).length !==
    1
  ) {
    return staged.map(({ borders, colour }) => Plot.ruleX(borders, { ...style, stroke: colour }));
  }
  const { borders } = staged[0];
  return [
    Plot.ruleX(borders, { ...style, stroke: "#555" }),
    Plot.text(borders, {
      x,
      text: (border) => fitted(border.next, 120),
      frameAnchor: "top",
      textAnchor: "start",
      dy: -13,
      fill: "#555",
      fontSize: 11,
    }),
  ];
}

// Those of stages with a few epochs or passes. They get dots, as a line alone would hide them.
function sparsePoints({ points }) {
  return d3
    .groups(points, (point) => point.stage)
    .flatMap(([, own]) => (own.length <= 5 ? own : []));
}

function curveMarks(curves, x) {
  const at = ({ label }) => ({ x, className: classOf(label), clip: true });
  const band = (curve) =>
    Plot.areaY(curve.points, {
      ...at(curve),
      y1: "low",
      y2: "high",
      fill: curve.colour,
      fillOpacity: 0.16,
    });
  // Pale where a seed has stopped, since the mean of the others is another quantity.
  const line = (curve) => {
    const style = { ...at(curve), ...lineStyle(curve) };
    const isThinned = (point) => Number.isFinite(point.mean) && !point.hasAllSeeds;
    return [
      curve.points.some(isThinned)
        ? Plot.line(curve.points, { ...style, y: "mean", strokeOpacity: 0.3 })
        : null,
      Plot.line(curve.points, { ...style, y: (point) => (point.hasAllSeeds ? point.mean : NaN) }),
    ];
  };
  const dots = (curve) => {
    const [points, place] = [sparsePoints(curve), { ...at(curve), clip: false }];
    return [
      Plot.ruleX(points, { ...place, y1: "low", y2: "high", stroke: curve.colour }),
      Plot.dot(points, { ...place, y: "mean", r: 2.8, fill: curve.colour }),
    ];
  };
  // A solver's one point is carried across, as the level that the others have to reach.
  const levels = curves
    .filter(({ points }) => points.length === 1)
    .map(({ points, colour, label }) =>
      Plot.ruleY(points, {
        className: classOf(label),
        y: "mean",
        stroke: colour,
        strokeDasharray: "1 3",
      }),
    );
  return [borderMarks(curves, x), levels, curves.map(band), curves.map(line), curves.map(dots)];
}

function epochAxis(curves) {
  const last = d3.max(curves, (curve) => curve.points.length);
  const ticks = d3.ticks(0, last, 5).filter(Number.isInteger);
  return { label: "Epoch", domain: [0, last], ticks, tickFormat: "d", insetRight: 6 };
}

// Logarithmic if one curve would otherwise be a sliver beside another.
function secondsAxis(curves) {
  const [fastest, slowest] = d3.extent(curves, (curve) => curve.points.at(-1).seconds);
  const all = curves.flatMap((curve) => curve.points.map((point) => point.seconds));
  const axis = slowest > 8 * fastest ? logAxis(all) : { domain: [0, slowest], insetRight: 6 };
  return { ...axis, label: "Training time (s)" };
}

// The first climb is left to run off the axis, or it would flatten the differences after it.
function scoreAxis(curves) {
  const settled = ({ points }) => points.slice(Math.min(points.length / 4, 10));
  const shown = curves.flatMap((curve) => [...settled(curve), ...sparsePoints(curve)]);
  const highs = curves.flatMap((curve) => curve.points.map((point) => point.high));
  return linearAxis([d3.min(shown, (point) => point.low), d3.max(highs)]);
}

function lossAxis(curves) {
  return logAxis(
    curves.flatMap((curve) => curve.points.flatMap((point) => [point.low, point.high])),
  );
}

function curvePanels(curves, label, axisOf) {
  if (!curves.length) return [];
  const y = { ...axisOf(curves), label, insetTop: 2 };
  return [
    chart({ count: 2, x: epochAxis(curves), y, marks: curveMarks(curves, "epoch") }),
    chart({ count: 2, x: secondsAxis(curves), y, marks: curveMarks(curves, "seconds") }),
  ];
}

function bandCaption(variants) {
  const say = (test, text) => (variants.some(test) ? text : "");
  return (
    say(
      (v) => v.n > 1,
      " Lines are means over seeds; bands reach one standard deviation, within the seeds' range.",
    ) +
    say(
      (v) => distinct(v.histories, (history) => history.stage.length).length > 1,
      " A line is pale once a seed has stopped early.",
    ) +
    say((v) => v.stages.length > 1, " A vertical line ends a stage.")
  );
}

// Several variants on one set at a time, or a lone one on all its sets.
function learningFigure(ranking, { variants }) {
  if (!variants.some((variant) => variant.histories.length)) return null;
  const splits = splitsOf(ranking, variants);
  const isLone = variants.length === 1;
  const linesFor = (choice) =>
    isLone
      ? seriesOf(
          splits.map(() => variants[0]),
          splits,
        ).map((series, index) => ({ ...series, split: splits[index] }))
      : seriesOf(variants).map((series) => ({ ...series, split: splits[choice] }));
  return figure({
    title: "Learning curves",
    caption:
      "Time leaves out evaluation and saving. Figures on the training set are over an epoch's batches, " +
      `each before its update. The first epochs may lie below the upper axes.${bandCaption(variants)}`,
    choiceName: "Set",
    choices: isLone ? [] : splits,
    draw(choice) {
      const lines = linesFor(choice);
      const panels = (score, axisOf) => {
        const { label, name } = quantity(splits[choice], score);
        const curves = lines
          .map((line) => curveOf(line, quantity(line.split, score)))
          .filter(hasPoints);
        return curvePanels(curves, isLone ? capitalized(name) : label, axisOf);
      };
      return compose([...panels(ranking.score, scoreAxis), ...panels("loss", lossAxis)], lines);
    },
  });
}

function alignmentFigure({ variants }) {
  const series = seriesOf(variants);
  const layers = d3
    .range(d3.max(variants, (variant) => variant.widths.length - 1))
    .map((layer) => ({
      title: `Layer ${layer + 1}`,
      curves: series
        .map((one) => curveOf(one, { key: `alignment_${layer}`, factor: 1 }))
        .filter(hasPoints),
    }))
    .filter(({ curves }) => curves.length);
  if (!layers.length) return null;
  const all = layers.flatMap(({ curves }) => curves);
  const widest = d3.max(all, (curve) => d3.max(curve.points, (point) => point.high));
  const top = Math.max(90, Math.ceil(widest / 15) * 15);
  const y = {
    label: "Angle to bp (degrees)",
    domain: [0, top],
    ticks: d3.range(0, top + 1, top > 105 ? 30 : 15),
  };
  const panels = layers.map(({ title, curves }) =>
    chart({
      title,
      count: layers.length,
      x: epochAxis(all),
      y,
      marks: [
        Plot.ruleY([90], { stroke: "#555", strokeDasharray: "1 3" }),
        curveMarks(curves, "epoch"),
      ],
    }),
  );
  return figure({
    title: "Alignment with backpropagation",
    caption:
      "The angle between a rule's error signal and backpropagation's, on a fixed batch after each epoch; " +
      `for a step-level rule, between their gradients. At 90° they are unrelated.${bandCaption(variants)}`,
    draw: () =>
      compose(
        panels,
        series.filter((one) => all.some((curve) => curve.variant === one.variant)),
      ),
  });
}
