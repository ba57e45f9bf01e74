// The results, as page_data.cpp wrote them, and the words for their quantities.

// A saved SVG is XML, which has no way to write these.
const controlCharacters = /[\0-\x08\x0b-\x1f\x7f\ufffe\uffff]/g;

const report = JSON.parse(document.getElementById("data").textContent, (key, value) =>
  typeof value === "string" ? value.replace(controlCharacters, "\ufffd") : value,
);

// Variants whose data set is not known yet are listed apart.
const rankings = report.rankings.filter((ranking) => ranking.comparisons.length);

for (const ranking of rankings) {
  for (const list of [ranking, ...ranking.comparisons]) {
    list.variants = list.variants.map((place) => report.variants[place]);
  }
}

// Lists of widths become numbers if they differ in one way alone: in their width, or their depth.
function numberHiddenLayers() {
  const settings = report.variants
    .flatMap((variant) => variant.varied)
    .filter(({ key }) => key === "model.hidden");
  const lists = settings.map(({ value }) => [JSON.parse(value)].flat());
  const byDepth = distinct(lists.flat()).length === 1;
  const byWidth =
    distinct(lists, (list) => list.length).length === 1 &&
    lists.every((list) => distinct(list).length === 1);
  if (byDepth || byWidth) {
    settings.forEach((one, at) => (one.number = byDepth ? lists[at].length : lists[at][0]));
  }
  return byDepth ? "Hidden layers" : "Hidden units";
}

const hiddenAxisName = numberHiddenLayers();

const scores = {
  accuracy: { name: "accuracy (%)", factor: 100, digits: 2 },
  r2: { name: "R²", factor: 1, digits: 3 },
  loss: { name: "loss", factor: 1 },
};

// The quantity that summary.json calls `${split}_${score}`.
function quantity(split, score) {
  const { name, ...rest } = scores[score];
  return { key: `${split}_${score}`, label: `${capitalized(split)} ${name}`, name, ...rest };
}

// Those on which any of the variants has a score; the ranking's own first.
function splitsOf(ranking, variants) {
  return distinct([ranking.split, "validation", "test", "train"]).filter((split) =>
    variants.some((variant) => variant[quantity(split, ranking.score).key]),
  );
}

// 0.001 as 1e-3, as a pipeline file would have it.
function formatRate(value) {
  return value > 0 && value < 0.01 ? d3.format(".3~e")(value) : d3.format(".6~g")(value);
}
