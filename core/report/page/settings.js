// The settings: those in which variants differ, then those that they share.

function settingsSection() {
  const variants = report.variants.filter((variant) => variant.settings);
  if (!variants.length) return [];
  const keys = distinct(variants.flatMap((variant) => Object.keys(variant.settings)));
  const valueOf = (variant, key) => `${variant.settings[key] ?? "–"}`;
  const isShared = (key) => distinct(variants, (variant) => valueOf(variant, key)).length === 1;
  const columns = keys
    .filter((key) => !isShared(key))
    .map((key) => ({
      heading: key.split(/(?<=\.)/).flatMap((part) => [part, element("wbr")]),
      cell: (variant) => valueOf(variant, key),
    }));
  const shared = keys
    .filter(isShared)
    .map((key) =>
      element("div", {}, element("dt", {}, key), element("dd", {}, valueOf(variants[0], key))),
    );
  const name = { heading: "Variant", cell: (variant) => [swatch(variant), variant.variant] };
  return [
    element("h2", {}, "Settings"),
    columns.length > 0 &&
      element("figure", {}, titleBar("By variant"), table([name, ...columns], variants)),
    element("figure", {}, variants.length > 1 && titleBar("Shared"), element("dl", {}, shared)),
  ];
}
