// The figures of the page, and the links between them.

const state = {
  focus: null, // the colour of the regime that is picked out
  picked: null, // a place in data.stamps
};
const figures = [];

/** A regime has a colour that nothing else uses, so its marks are known by that alone. */
function shade(colour) {
  return state.focus && colour !== state.focus && data.colours.includes(colour) ? "#e8e8e8" : colour;
}

function addFigure(group, id, describe) {
  figures.push(new Figure(document.getElementById(group), id, describe, shade));
  return figures.at(-1);
}

function withThreshold(panel) {
  const { threshold } = currentSlice();
  const line = { type: "line", x0: threshold, x1: threshold, yref: "paper", y0: 0, y1: 1, layer: "below" };
  return { ...panel, shapes: [{ ...line, line: { color: "#eee", width: 24 } }] };
}

function withPicked(panel) {
  const { rows, step } = panel.marks[0];
  const line = rows.findIndex((cells) => cells.includes(state.picked));
  if (line < 0) return panel;
  const centre = { xanchor: rows[line].indexOf(state.picked) * step[0], yanchor: line * step[1] };
  const ring = { type: "circle", xsizemode: "pixel", ysizemode: "pixel", x0: -8, x1: 8, y0: -8, y1: 8, ...centre };
  return { ...panel, shapes: [{ ...ring, line: { color: "white", width: 5 } }, { ...ring, line: { color: "#222" } }] };
}

for (const [group, panels] of Object.entries(data.groups)) {
  panels.forEach((panel, k) => addFigure(group, `${group}-${k}`, () => panel));
}
const cloud = data.cloud && addFigure("evidence", "cloud", () => cloudPanel(state.picked));
const lifespans = data.lifespans && addFigure("evidence", "lifespans", () => withThreshold(data.lifespans));
const timeline = data.timeline && addFigure("history", "timeline", () => withPicked(data.timeline));
timeline?.root.parentNode.prepend(timeline.root);
const controls = document.getElementById("controls");
cloud?.note.before(controls);

/** Draw one after another, and say on the body when all is drawn. */
let drawing = Promise.resolve();
const stale = new Set();
function redraw(some) {
  delete document.body.dataset.ready;
  for (const figure of some) if (figure) stale.add(figure);
  drawing = drawing.then(async () => {
    for (const figure of stale) {
      stale.delete(figure);
      await figure.draw().catch(reportError);
    }
    document.body.dataset.ready = "true";
  });
  return drawing;
}

function pick({ points: [{ customdata: row }] }, source) {
  if (!(row >= 0) || row === state.picked) return;
  state.picked = row;
  // In three dimensions a click may be the start of a drag, which a redraw would break off.
  redraw([timeline, source.camera ? null : cloud]);
  if (timeline) document.getElementById("picked").textContent = `Marked: ${data.stamps[row]}.`;
}

function chooseThreshold({ points: [{ x }] }) {
  const gaps = data.cloud.slices.map((slice) => Math.abs(slice.threshold - x));
  slider.value = gaps.indexOf(Math.min(...gaps));
  redraw([cloud, lifespans]);
}

const buttons = document.querySelectorAll("button.regime");
for (const button of buttons) {
  button.onclick = () => {
    state.focus = state.focus === button.dataset.colour ? null : button.dataset.colour;
    for (const each of buttons) each.ariaPressed = each.dataset.colour === state.focus;
    redraw(figures);
  };
}
controls?.addEventListener("input", () => redraw([cloud, lifespans]));
// After Back a browser may have set the controls itself, with no event from them.
addEventListener("pageshow", () => redraw([cloud, lifespans]));

let width = document.body.clientWidth;
addEventListener("resize", () => {
  if (width !== (width = document.body.clientWidth)) redraw(figures);
});

redraw(figures).then(() => {
  for (const figure of [timeline, cloud]) figure?.plot.on("plotly_click", (click) => pick(click, figure));
  lifespans?.plot.on("plotly_click", chooseThreshold);
});
