// The score against a number that the study varied or tuned.

// The keys that have two or more numbers in these lists of settings.
function sweptKeys(lists) {
  const numbers = lists.flat().filter((setting) => setting.number !== undefined);
  return d3
    .groups(numbers, (setting) => setting.key)
    .filter(([, settings]) => distinct(settings, (setting) => setting.number).length > 1)
    .map(([key]) => key);
}

function axisName(key) {
  if (key === "model.hidden") return hiddenAxisName;
  return key.endsWith(".optimizer.lr") ? "Learning rate" : key;
}

// Ticks at the values tried, if there is room for them.
function sweepAxis(key, values) {
  const tried = d3.sort(distinct(values));
  const steps = (scaled) =>
    d3.pairs(tried.map(scaled), (a, b) => (b - a) / (scaled(tried.at(-1)) - scaled(tried[0])));
  const isLog = tried[0] > 0 && d3.min(steps(Math.log)) > d3.min(steps(Number)) + 1e-9;
  const hasRoom = d3.min(steps(isLog ? Math.log : Number)) > 0.1;
  const axis = hasRoom
    ? { type: isLog ? "log" : "linear", ticks: tried, tickFormat: "~g" }
    : (isLog ? logAxis : linearAxis)(tried);
  return { domain: d3.extent(tried), ...axis, label: axisName(key), inset: 14 };
}

// Each line is a series with `points`: {x, y, spread, failed}.
function sweepSvg(key, score, groups, legend) {
  const all = groups.flatMap(({ lines }) => lines.flatMap((line) => line.points));
  const ends = { y1: (point) => point.y - point.spread, y2: (point) => point.y + point.spread };
  const x = sweepAxis(
    key,
    all.map((point) => point.x),
  );
  const y = { ...linearAxis([...all.map(ends.y1), ...all.map(ends.y2)]), label: score.label };
  const apart = all.some((point) => point.spread) ? 4 : 0;
  const marksOf = ({ points, ...series }, index, { length }) => {
    // Lines are set a little apart, so that no bar hides another.
    const at = {
      x: "x",
      className: classOf(series.label),
      dx: (index - (length - 1) / 2) * Math.min(apart, 20 / length),
    };
    const title = (point) => `${series.label}: ${point.y.toFixed(score.digits)}`;
    const dot = { ...at, y: "y", r: 3, stroke: series.colour, title };
    return [
      Plot.ruleX(points, { ...at, ...ends, stroke: series.colour, strokeWidth: 1.2 }),
      Plot.line(points, { ...at, y: "y", sort: "x", ...lineStyle(series) }),
      [false, true].map((isHollow) =>
        Plot.dot(
          points.filter((point) => point.failed > 0 === isHollow),
          { ...dot, fill: isHollow ? "white" : series.colour },
        ),
      ),
    ];
  };
  return compose(
    groups.map(({ title, lines }) =>
      chart({ title, count: groups.length, x, y, marks: lines.map(marksOf) }),
    ),
    legend,
  );
}

// A panel for each of the comparisons' other terms, and in it a line through the variants that
// differ in `key` alone.
function sweepGroups(ranking, key, score) {
  const otherThan = (settings) => settings.filter((setting) => setting.key !== key);
  const lineOf = (v) => JSON.stringify([v.study, v.name, v.trainers, otherThan(v.varied)]);
  const pointOf = (variant) => ({
    x: settingOf(variant.varied, key).number,
    y: variant[score.key].mean * score.factor,
    spread: variant[score.key].std * score.factor,
    failed: variant.failed,
  });
  return d3
    .groups(ranking.comparisons, ({ terms }) => describeSettings(otherThan(terms)))
    .map(([title, alike]) => {
      const variants = alike
        .flatMap((comparison) => comparison.variants)
        .filter(
          (variant) => variant[score.key] && settingOf(variant.varied, key)?.number !== undefined,
        );
      const lines = [...d3.group(variants, lineOf).values()];
      const series = seriesOf(
        lines.map(([first]) => ({ ...first, varied: otherThan(first.varied), failed: 0 })),
      );
      return {
        title,
        lines: series.map((one, index) => ({ ...one, points: lines[index].map(pointOf) })),
      };
    });
}

function sweepFigures(ranking) {
  const splits = splitsOf(ranking, ranking.variants);
  const failures = ranking.variants.some((variant) => variant.failed)
    ? " At a hollow point some seeds failed, and are left out; where all did, there is no point."
    : "";
  const finished = ranking.variants.filter((variant) => variant.n);
  return sweptKeys(finished.map((variant) => variant.varied)).map((key) =>
    figure({
      title: `${capitalized(scores[ranking.score].name.split(" ")[0])} against ${key}`,
      caption: `The mean over seeds, with bars of one standard deviation.${failures}`,
      choiceName: "Set",
      choices: splits,
      draw(choice) {
        const score = quantity(splits[choice], ranking.score);
        const groups = sweepGroups(ranking, key, score);
        const legend = d3.groups(
          groups.flatMap(({ lines }) => lines),
          (line) => line.label,
        );
        return sweepSvg(
          key,
          score,
          groups,
          legend.map(([, [first]]) => first),
        );
      },
    }),
  );
}

function tuningFigures(ranking, { variants }) {
  const score = quantity("validation", ranking.score);
  const trialsOf = (variant) => (variant.trials ?? []).filter((trial) => score.key in trial);
  const pointsOf = (variant, key) =>
    d3
      .rollups(
        trialsOf(variant),
        (alike) => d3.max(alike, (trial) => trial[score.key]),
        (trial) => settingOf(trial.tuned, key)?.number,
      )
      .filter(([x]) => x !== undefined)
      .map(([x, best]) => ({ x, y: best * score.factor, spread: 0 }));
  return sweptKeys(variants.flatMap(trialsOf).map((trial) => trial.tuned)).map((key) => {
    const lines = seriesOf(variants)
      .map((one) => ({ ...one, points: pointsOf(one.variant, key) }))
      .filter((line) => line.points.length);
    return figure({
      title: `Tuning of ${key}`,
      caption:
        "The best trial at each value, on the first seed. One that diverged or failed has no point.",
      draw: () => sweepSvg(key, score, [{ lines }], lines),
    });
  });
}
