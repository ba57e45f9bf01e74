// Puts the page together.

function comparisonFigures(ranking, comparison) {
  return [
    ...tuningFigures(ranking, comparison),
    learningFigure(ranking, comparison),
    alignmentFigure(comparison),
    predictionsFigure(comparison),
    weightsFigure(comparison),
    confusionFigure(ranking, comparison),
  ].filter(Boolean);
}

// It shows one comparison at a time, at first the one with the best variant.
function dataSection(ranking) {
  const { comparisons } = ranking;
  const figures = element("div");
  const show = (index) =>
    figures.replaceChildren(...comparisonFigures(ranking, comparisons[index]));
  const best = comparisons.findIndex(({ variants }) => variants.includes(ranking.variants[0]));
  const terms = menu(
    "The figures below compare the trainers at",
    comparisons.map((comparison) => describeSettings(comparison.terms) || "the rest"),
    show,
    best,
  );
  show(best);
  return element(
    "section",
    {},
    element("h2", {}, `On ${ranking.data}`),
    sweepFigures(ranking),
    terms && element("p", { className: "terms" }, terms),
    figures,
  );
}

function introduction() {
  const runs = d3.sum(report.variants, (variant) => variant.n);
  const variants = report.variants.length > 1 ? ` of ${report.variants.length} variants` : "";
  return [
    element("h1", {}, report.name),
    element(
      "p",
      { className: "faint" },
      `${counted(runs, "finished run")}${variants} · altgrad ${report.version}`,
    ),
  ];
}

document.title = `${report.name} · altgrad`;
document
  .querySelector("main")
  .append(
    element(
      "article",
      {},
      introduction(),
      element("h2", {}, report.variants.length > 1 ? "Ranking" : "Result"),
      rankings.map(rankingFigure),
      unfinishedRuns(),
      rankings.map(dataSection),
      settingsSection(),
    ),
  );
