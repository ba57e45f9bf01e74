// The settings: those in which variants differ, then those that they share.

function settingsSection() {
  const variants = report.variants.filter((variant) => variant.settings);
  if (!variants.length) return [];
  const keys = distinct(variants.flatMap((variant) => Object.keys(variant.settings)));
  const valueOf = (variant, key) => `${variant.settings[key] ?? "–"}`;
  // A key that some trainers have no use for is shared if all the others agree on it.
  const concerned = (key) => {
    const trainers = new Set(variants.filter((v) => key in v.settings).map((v) => v.trainers));
    return variants.filter((variant) => trainers.has(variant.trainers));
  };
  const values = new Map(keys.map((key) => [key, distinct(concerned(key), (v) => valueOf(v, key))]));
  const isShared = (key) => values.get(key).length === 1;
  const columns = keys
    .filter((key) => !isShared(key))
    .map((key) => ({
      heading: key.split(/(?<=\.)/).flatMap((part) => [part, element("wbr")]),
      cell: (variant) => valueOf(variant, key),
    }));
  const shared = keys
    .filter(isShared)
    .map((key) =>
      element("div", {}, element("dt", {}, key), element("dd", {}, values.get(key))),
    );
  const name = { heading: "Variant", className: "name", cell: (variant) => [swatch(variant), variant.variant] };
  return [
    element("h2", {}, "Settings"),
    columns.length > 0 &&
      element("figure", {}, titleBar("By variant"), table([name, ...columns], variants)),
    element("figure", {}, variants.length > 1 && titleBar("Shared, where they apply"), element("dl", {}, shared)),
  ];
}
