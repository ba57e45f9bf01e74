// The ranking on one data set: on the page, and as Markdown and LaTeX.

function formatEstimate(estimate, { factor, digits }) {
  if (!estimate) return "";
  const parts = [estimate.mean, estimate.std].filter((part) => part !== null);
  return parts.map((part) => (part * factor).toFixed(digits)).join(" ± ");
}

function formatRuns({ n, failed, missing }) {
  const all = n + failed + missing;
  return `${n}${n < all ? ` of ${all}` : ""}${failed ? `, ${failed} failed` : ""}`;
}

function byStage(variant, write) {
  return (
    variant.stages
      .filter((stage) => stage.optimizer)
      .map(write)
      .join(" → ") || "–"
  );
}

function formatTuned(variant) {
  const tuned = Object.entries(variant.tuned ?? {});
  const edge = (key) => (variant.at_edge.includes(key) ? " (edge)" : "");
  return tuned.map(([key, value]) => `${shortKey(key)} ${value}${edge(key)}`).join(", ");
}

// Each has `text(variant)`; one with nothing to say is left out.
function rankingColumns(ranking) {
  const { variants } = ranking;
  const details = detailsOf(variants);
  const scoreColumn = (split) => {
    const score = quantity(split, ranking.score);
    return {
      heading: score.label,
      isNumber: true,
      isRanked: split === ranking.split,
      text: (variant) => formatEstimate(variant[score.key], score),
    };
  };
  return [
    {
      heading: "Rank",
      isNumber: true,
      text: (v) => (variants.length > 1 ? `${variants.indexOf(v) + 1}` : ""),
    },
    { heading: "Trainer", text: trainersOf, mark: swatch },
    { heading: "Variant", text: (v) => details[variants.indexOf(v)] },
    ...splitsOf(ranking, variants).map(scoreColumn),
    { heading: "Optimizer", text: (v) => byStage(v, (stage) => stage.optimizer) },
    { heading: "Rate", isNumber: true, text: (v) => byStage(v, (stage) => formatRate(stage.lr)) },
    { heading: "Tuned", text: formatTuned, alarms: (v) => v.at_edge?.length },
    { heading: "Runs", isNumber: true, text: formatRuns, alarms: (v) => v.failed + v.missing },
    {
      heading: "Training (s)",
      isNumber: true,
      text: (v) => d3.format(".3r")(v.train_seconds.mean),
    },
  ].filter((column) => variants.some(column.text));
}

// The heading, then a row for each variant.
function escapedRows(columns, variants, escape) {
  const rows = [
    columns.map((column) => column.heading),
    ...variants.map((v) => columns.map((column) => column.text(v))),
  ];
  return rows.map((row) => row.map((text) => escape(text.replace(/\s+/g, " "))));
}

function toMarkdown(columns, variants) {
  const rows = escapedRows(columns, variants, (text) =>
    text.replace(/[\\`*_[\]<>|&~$!#@:]|(?<=www)\./gi, "\\$&"),
  );
  rows.splice(
    1,
    0,
    columns.map((column) => (column.isNumber ? "---:" : "---")),
  );
  return rows.map((row) => `| ${row.join(" | ")} |\n`).join("");
}

const latexWords = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  "±": "$\\pm$",
  "→": "$\\to$",
  "²": "$^2$",
  "–": "--",
  "\ufffd": "?",
};

function toLatex(columns, variants) {
  const escape = (text) =>
    text.replace(/[#$%&_{}\\~^<>|[*±→²–\ufffd]/g, (letter) => latexWords[letter] ?? `\\${letter}`);
  const [heading, ...rows] = escapedRows(columns, variants, escape).map(
    (row) => `${row.join(" & ")} \\\\`,
  );
  const alignment = columns.map((column) => (column.isNumber ? "r" : "l")).join("");
  return [
    "% Needs \\usepackage{booktabs}",
    `\\begin{tabular}{${alignment}}`,
    "\\toprule",
    heading,
    "\\midrule",
    ...rows,
    "\\bottomrule",
    "\\end{tabular}",
    "",
  ].join("\n");
}

function rankingCaption({ variants, split }) {
  const some = (test) => variants.some(test);
  return [
    variants.length > 1 && `Ranked on the ${split} set.`,
    some((v) => v.n > 1) && "Mean ± standard deviation over seeds.",
    some((v) => v.failed) &&
      "Figures are of the runs that finished, so a variant with a failed run comes last.",
    some((v) => v.at_edge?.length) && "(edge): the best value was the least or the greatest tried.",
  ]
    .filter(Boolean)
    .join(" ");
}

function rankingFigure(ranking) {
  const { data, variants } = ranking;
  const columns = rankingColumns(ranking);
  const shown = columns.map(({ heading, isNumber, isRanked, text, mark, alarms }) => ({
    heading,
    className: `${isNumber ? "number" : ""} ${isRanked ? "ranked" : ""}`,
    cell: (v) => [mark?.(v), element("span", { className: alarms?.(v) ? "alarm" : "" }, text(v))],
  }));
  const file = `ranking ${data}`;
  return element(
    "figure",
    {},
    titleBar(
      data,
      saveButton("Markdown", file, "md", () => toMarkdown(columns, variants)),
      saveButton("LaTeX", file, "tex", () => toLatex(columns, variants)),
    ),
    table(shown, variants, "ranking"),
    element("figcaption", {}, rankingCaption(ranking)),
  );
}

function unfinishedRuns() {
  const items = report.variants.flatMap(({ variant, runs }) =>
    d3
      .groups(
        runs.filter((run) => run.status !== "finished"),
        (run) => run.reason?.split("\n")[0] ?? run.status,
      )
      .map(([why, alike]) =>
        element(
          "li",
          {},
          `${variant}, seed${alike.length > 1 ? "s" : ""} ${alike.map((run) => run.seed).join(", ")}: ${why}`,
        ),
      ),
  );
  return items.length
    ? [element("h3", { className: "alarm" }, "Runs without a result"), element("ul", {}, items)]
    : [];
}
