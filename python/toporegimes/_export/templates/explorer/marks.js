// The marks of a panel as plotly's traces. plots/render.py draws the same marks with matplotlib.

const SYMBOLS = { dot: "circle", ring: "circle-open", star: "star", triangle: "triangle-up", cross: "x" };
const PIXELS = 1.3; // in one of matplotlib's points

/** Plotly reads tags and entities in its labels, and a user's words must stay as they are. */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Escaped text, in lines of up to so many letters. */
function wrapped(text, letters) {
  const most = Math.max(12, Math.floor(letters));
  const lines = text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu")) ?? [];
  return lines.map(escaped).join("<br>");
}

/** A colour scale with a flat step for each colour. */
function stepped(colours) {
  return colours.flatMap((colour, k) => [k, k + 1].map((end) => [end / colours.length, colour]));
}

function scatter({ points: [x, y, z], label, hover }, { type }) {
  const hoverinfo = hover ? "text" : label ? "name" : "skip";
  const text = hover?.map(escaped);
  return { type, x, y, z, text, hoverinfo, name: escaped(label), showlegend: Boolean(label), hoverlabel: { namelength: -1 } };
}

// Each takes a mark and a style: the `type` of scatter trace, and `shade`, which fades regimes that are not picked out.
const TRACES = {
  Dots(mark, style) {
    const size = mark.size * (style.type === "scatter3d" ? 0.7 : PIXELS);
    const marker = { color: style.shade(mark.colour), symbol: SYMBOLS[mark.symbol], size, opacity: mark.opacity };
    return [{ ...scatter(mark, style), mode: "markers", marker, customdata: mark.rows }];
  },
  Line(mark, style) {
    const width = mark.width * (style.type === "scatter3d" ? 3 : PIXELS);
    const line = { color: style.shade(mark.colour), dash: mark.dash, width };
    return [{ ...scatter(mark, style), mode: "lines", line }];
  },
  Area(mark, style) {
    const fill = { fill: "toself", fillcolor: style.shade(mark.colour), hoveron: "fills", opacity: mark.opacity };
    return [{ ...scatter(mark, style), ...fill, mode: "lines", line: { width: 0, color: mark.colour } }];
  },
  Cells({ codes, colours, labels, rows, step: [dx, dy] }, style) {
    const z = codes.map((line) => line.map((code) => (code < 0 ? null : code)));
    const describe = (row, code) => escaped([data.stamps[row], labels[code]].filter(Boolean).join(": "));
    const text = rows?.map((line, j) => line.map((row, i) => describe(row, codes[j][i])));
    const shades = rows ? colours.map(style.shade) : colours; // a matrix has numbers written on its colours
    const scale = { colorscale: stepped(shades), zmin: -0.5, zmax: colours.length - 0.5, showscale: false };
    const hover = { text, customdata: rows, hoverinfo: rows ? "text" : "skip", hoverongaps: false };
    const entries = labels.map((label, k) => ({ points: [[null], [null]], label, colour: colours[k], opacity: 1 }));
    return [{ type: "heatmap", z, dx, dy, ...scale, ...hover }, ...entries.flatMap((entry) => TRACES.Area(entry, style))];
  },
  Text: () => [], // these are annotations of the layout
};

function colourBar({ levels, ticks, colours }) {
  const colorbar = { thickness: 10, len: 0.85, outlinewidth: 0, tickvals: ticks, xpad: 2 };
  const marker = { color: [levels[0]], cmin: levels[0], cmax: levels.at(-1), colorscale: stepped(colours), colorbar };
  return { x: [null], y: [null], mode: "markers", marker, showlegend: false, hoverinfo: "skip" };
}

function traces(panel, shade) {
  const type = panel.axes.length === 3 ? "scatter3d" : panel.dense ? "scattergl" : "scatter";
  const drawn = panel.marks.flatMap((mark) => TRACES[mark.kind](mark, { type, shade }));
  return panel.key ? [...drawn, colourBar(panel.key)] : drawn;
}

/** The symbol, colour and words of each entry in a panel's legend. A colour bar needs none. */
function legend(panel) {
  const glyphs = { dot: "●", ring: "○", star: "★", triangle: "▲", cross: "✖", solid: "━", dash: "╍" };
  const glyph = (mark) => (mark.dash === "dot" ? "┈" : (glyphs[mark.symbol ?? mark.dash] ?? "■"));
  const entries = (mark) =>
    mark.labels?.map((label, k) => ["■", mark.colours[k], label]) ?? [[glyph(mark), mark.colour, mark.label]];
  return panel.key ? [] : panel.marks.flatMap(entries).filter(([, , label]) => label);
}
