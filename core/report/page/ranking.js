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

// A tuned learning rate has a column of its own.
function formatTuned({ tuned, at_edge, failed_trials }) {
  return [
    ...Object.entries(tuned ?? {}).map(([key, value]) =>
      [shortKey(key), !key.endsWith(".optimizer.lr") && `${value}`, at_edge.includes(key) && "(edge)"]
        .filter(Boolean)
        .join(" "),
    ),
    ...(failed_trials ? [`${counted(failed_trials, "trial")} failed`] : []),
  ].join(", ");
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
      text: (v) => (variants.length > 1 && v.n ? `${variants.indexOf(v) + 1}` : ""),
    },
    { heading: "Trainer", text: trainersOf, mark: swatch },
    { heading: "Variant", isName: true, text: (v) => details[variants.indexOf(v)] },
    ...splitsOf(ranking, variants).map(scoreColumn),
    { heading: "Optimizer", text: (v) => byStage(v, (stage) => stage.optimizer) },
    { heading: "Rate", isNumber: true, text: (v) => byStage(v, (stage) => formatRate(stage.lr)) },
    { heading: "Tuned", text: formatTuned, alarms: (v) => v.at_edge?.length || v.failed_trials },
    { heading: "Runs", isNumber: true, text: formatRuns, alarms: (v) => v.failed + v.missing },
    {
      heading: "Training (s)",
      isNumber: true,
      text: (v) => (v.n ? d3.format(".3r")(v.train_seconds.mean) : ""),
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

function toMarkdown(columns, variants, caption) {
  const escape = (text) => text.replace(/[\\`*_[\]<>|&~$!#@:]|(?<=www)\./gi, "\\$&");
  const rows = escapedRows(columns, variants, escape);
  rows.splice(
    1,
    0,
    columns.map((column) => (column.isNumber ? "---:" : "---")),
  );
  return `${rows.map((row) => `| ${row.join(" | ")} |\n`).join("")}\n${escape(caption)}\n`;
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

function toLatex(columns, variants, caption) {
  const escape = (text) =>
    text.replace(/[#$%&_{}\\~^<>|[*±→²–\ufffd]/g, (letter) => latexWords[letter] ?? `\\${letter}`);
  const [heading, ...rows] = escapedRows(columns, variants, escape).map(
    (row) => `${row.join(" & ")} \\\\`,
  );
  const alignment = columns.map((column) => (column.isNumber ? "r" : "l")).join("");
  return [
    "% Needs \\usepackage{booktabs}",
    `% \\caption{${escape(caption)}}`,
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

function rankingCaption({ variants, split, caveats }) {
  const some = (test) => variants.some(test);
  return [
    variants.length > 1 && `Ranked on the ${split} set.`,
    some((v) => v.n > 1) && "Mean ± standard deviation over seeds.",
    some((v) => v.failed) &&
      "Figures are of the runs that finished, so a variant with a failed run comes last.",
    some((v) => v.at_edge?.length) && "(edge): the best value was the least or the greatest tried.",
    ...caveats,
  ]
    .filter(Boolean)
    .join(" ")
    .replace(/\s+/g, " ");
}

function rankingFigure(ranking) {
  const { data, variants } = ranking;
  const columns = rankingColumns(ranking);
  const shown = columns.map(({ heading, isName, isNumber, isRanked, text, mark, alarms }) => ({
    heading,
    className: `${isNumber ? "number" : isName ? "name" : ""} ${isRanked ? "ranked" : ""}`,
    cell: (v) => [mark?.(v), element("span", { className: alarms?.(v) ? "alarm" : "" }, text(v))],
  }));
  const file = () => `ranking ${data}`;
  const caption = rankingCaption(ranking);
  return element(
    "figure",
    {},
    titleBar(
      data,
      saveButton("Markdown", file, "md", () => toMarkdown(columns, variants, caption)),
      saveButton("LaTeX", file, "tex", () => toLatex(columns, variants, caption)),
    ),
    table(shown, variants, "ranking"),
    element("figcaption", {}, caption),
  );
}

function unfinishedRuns() {
  const why = (run) => run.reason?.split("\n")[0] ?? run.status;
  const items = report.variants
    .flatMap(({ variant, runs, trials = [] }) => [
      ...trials
        .filter((trial) => ["failed", "damaged"].includes(trial.status))
        .map((trial) => `${variant}, trial of ${describeSettings(trial.tuned)}: ${why(trial)}`),
      ...d3
        .groups(
          runs.filter((run) => run.status !== "finished"),
          why,
        )
        .map(
          ([reason, alike]) =>
            `${variant}, seed${alike.length > 1 ? "s" : ""} ${alike.map((run) => run.seed).join(", ")}: ${reason}`,
        ),
    ])
    .map((text) => element("li", {}, text));
  return items.length
    ? [element("h3", { className: "alarm" }, "Runs without a result"), element("ul", {}, items)]
    : [];
}
