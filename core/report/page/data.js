// The results, as page_data.cpp wrote them, and the words for their quantities.

// A saved SVG is XML, which has no way to write these.
const controlCharacters = /[\0-\x08\x0b-\x1f\x7f\ufffe\uffff]/g;

const report = JSON.parse(document.getElementById("data").textContent, (key, value) =>
  typeof value === "string" ? value.replace(controlCharacters, "\ufffd") : value,
);

// Variants with no finished run have no data set, and are listed apart.
const rankings = report.rankings.filter((ranking) => ranking.comparisons.length);

for (const ranking of rankings) {
  for (const list of [ranking, ...ranking.comparisons]) {
    list.variants = list.variants.map((place) => report.variants[place]);
  }
}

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
