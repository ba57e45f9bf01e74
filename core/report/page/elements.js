// The page's building blocks. Text only ever enters it as text nodes, so no name becomes markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function distinct(items, read = (item) => item) {
  return [...new Set(items.map(read))];
}

// A button that downloads what `write` returns, as a file named after what `title` returns.
function saveButton(label, title, extension, write) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([write()]));
    const stem = title()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 100);
    element("a", { href, download: `${stem}.${extension}` }).click();
  };
  return element("button", { onclick, title: `Save as ${label}` }, label);
}

// Calls `choose` with the index chosen. With one option there is no menu.
function menu(name, options, choose, selectedIndex = 0) {
  if (options.length < 2) return null;
  const select = element(
    "select",
    {},
    options.map((option) => element("option", {}, option)),
  );
  Object.assign(select, { selectedIndex, onchange: () => choose(select.selectedIndex) });
  return element("label", {}, `${name} `, select);
}

function titleBar(title, ...controls) {
  return element("div", { className: "bar" }, element("h3", {}, title), controls);
}

// A column is {heading, className, cell(row)}, and a cell is text, a node or a list of them.
function table(columns, rows, className = "") {
  const line = (tag, content) =>
    element(
      "tr",
      {},
      columns.map((column) => element(tag, { className: column.className ?? "" }, content(column))),
    );
  return element(
    "div",
    { className: "scrolls" },
    element(
      "table",
      { className },
      element(
        "thead",
        {},
        line("th", (column) => column.heading),
      ),
      element(
        "tbody",
        {},
        rows.map((row) => line("td", (column) => column.cell(row))),
      ),
    ),
  );
}
