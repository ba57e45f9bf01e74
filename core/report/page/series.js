// How variants are told apart: their labels, and one colour for each trainer.

// From the colour-blind-safe palettes of Okabe and Ito, then of Tol, without their palest.
const palette = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#222222",
  "#56b4e9",
  "#882255",
  "#999933",
  "#332288",
  "#999999",
  "#117733",
];
const dashes = ["none", "7 3", "2 2.5", "8 2.5 2 2.5", "4 5", "13 3"];

const colourOf = d3.scaleOrdinal(
  distinct(report.variants, (variant) => variant.trainers),
  palette,
);

function swatch(variant) {
  return element("span", {
    className: "swatch",
    style: `background: ${colourOf(variant.trainers)}`,
  });
}

function trainersOf(variant) {
  return variant.trainers.replaceAll(", ", " → ");
}

function settingOf(settings, key) {
  return settings.find((setting) => setting.key === key);
}

const variedKeys = distinct(
  report.variants.flatMap((variant) => variant.varied),
  (setting) => setting.key,
);

// "lr" for stage.1.optimizer.lr, unless another varied key ends so too.
function shortKey(key) {
  const end = (whole) => whole.split(".").at(-1);
  return variedKeys.some((other) => other !== key && end(other) === end(key)) ? key : end(key);
}

function describeSettings(settings) {
  return settings
    .filter(({ value }) => value)
    .map(({ key, value }) => (key ? `${shortKey(key)} ${value}` : value))
    .join(", ");
}

// For each variant, what tells it from the others with its trainers: its study, the name that it
// has there and varied values, or failing that its folder's name.
function detailsOf(variants) {
  const differs = (among, read) => distinct(among, read).length > 1;
  const kin = d3.groups(variants, (v) => JSON.stringify([v.study, v.name, v.trainers]));
  const keys = variedKeys.filter((key) =>
    kin.some(([, alike]) => differs(alike, (v) => settingOf(v.varied, key)?.value)),
  );
  const [hasStudies, hasGroups] = ["study", "name"].map((part) =>
    differs(variants, (v) => v[part]),
  );
  const details = variants.map((variant) =>
    describeSettings([
      { value: hasStudies && (variant.study.slice(0, -1) || variant.variant) },
      { value: hasGroups && variant.name },
      ...variant.varied.filter(({ key }) => keys.includes(key)),
    ]),
  );
  const whole = variants.map((variant, index) => `${variant.trainers}\0${details[index]}`);
  return distinct(whole).length === variants.length ? details : variants.map((v) => v.variant);
}

function labelsOf(variants) {
  const details = detailsOf(variants);
  const mixesTrainers = d3
    .groups(variants, (variant) => variant.name)
    .some(
      ([group, alike]) =>
        distinct(alike, trainersOf).length > 1 || (!group && alike.length < variants.length),
    );
  return variants.map((variant, index) =>
    [
      (mixesTrainers || !details[index]) && trainersOf(variant),
      details[index],
      variant.failed && `${variant.failed} of ${variant.runs.length} failed`,
    ]
      .filter(Boolean)
      .join(", "),
  );
}

// The lines of one figure. Those of one trainer differ in their dashes; if that is all of many, in
// their shade.
function seriesOf(variants, labels = labelsOf(variants)) {
  const colours = variants.map((variant) => colourOf(variant.trainers));
  const isShaded = distinct(colours).length === 1 && variants.length > 3;
  return variants.map((variant, index) => {
    const own = colours[index];
    const shades = d3.piecewise(d3.interpolateLab, [
      d3.interpolateLab(own, "white")(0.6),
      own,
      "#111",
    ]);
    const before = colours.slice(0, index).filter((colour) => colour === own).length;
    return {
      variant,
      label: labels[index],
      colour: isShaded ? shades(index / (variants.length - 1)) : own,
      dash: dashes[isShaded ? 0 : before % dashes.length],
    };
  });
}
