// The axes and labels of a panel as plotly's layout.

const LETTER = 7.5; // the width of one, in pixels
const SOLID_LABEL = 22; // the most letters that fit along an axis in three dimensions

function flatAxis({ label, limits, ticks }, pixels, framed) {
  const named = ticks && { tickvals: ticks.map(([place]) => place), ticktext: ticks.map(([, text]) => wrapped(text, 20)) };
  return {
    title: { text: wrapped(label, pixels / LETTER), standoff: 8 },
    range: limits && [...limits], // plotly writes to the array when the user zooms
    type: "linear",
    visible: framed,
    constrain: "domain",
    automargin: true,
    showgrid: false,
    zeroline: false,
    showline: true,
    ticks: "outside",
    exponentformat: "power",
    ...named,
  };
}

/** WebGL decodes no entities and wraps no lines, so such a label is given beneath the plot instead. */
function fitsSolid(label) {
  return label.length <= SOLID_LABEL && !label.includes("<");
}

function solidAxis({ label, limits }, k) {
  return { title: { text: fitsSolid(label) ? label : "xyz"[k] }, range: [...limits], nticks: 5 };
}

/** What a panel must say of its axes in words. */
function axisNotes({ axes }) {
  return axes.length < 3 ? [] : axes.flatMap(({ label }, k) => (fitsSolid(label) ? [] : [`${"xyz"[k]}: ${label}.`]));
}

/** Far enough back for the axes' labels to fit, which is further in a narrow plot. */
function firstCamera(width, height) {
  const back = Math.max(1.05, (1.25 * height) / width);
  return { eye: { x: 0.85 * back, y: -1.85 * back, z: 0.65 * back }, center: { x: 0, y: 0, z: -0.12 } };
}

function annotation({ point: [x, y, z], text, colour, ground }) {
  const box = ground ? { bgcolor: ground, bordercolor: "white", borderpad: 2 } : {};
  return { x, y, z, text: escaped(text), font: { color: colour, size: 11 }, showarrow: false, ...box };
}

function layout(panel, { width, height }, camera) {
  const annotations = panel.marks.filter((mark) => mark.kind === "Text").map(annotation);
  // The user's zoom is kept for as long as the axes are the same.
  const uirevision = JSON.stringify(panel.axes.map((axis) => axis.label));
  const common = { width, height, uirevision, showlegend: false, font: { color: "#222" }, hovermode: "closest" };
  if (panel.axes.length === 3) {
    const [xaxis, yaxis, zaxis] = panel.axes.map(solidAxis);
    const scene = { xaxis, yaxis, zaxis, annotations, aspectmode: "cube", camera: camera ?? firstCamera(width, height) };
    return { ...common, scene, margin: { t: 0, r: 0, b: 0, l: 0 } };
  }
  const xaxis = flatAxis(panel.axes[0], width - 90, panel.framed);
  const yaxis = flatAxis(panel.axes[1], height - 90, panel.framed);
  if (panel.aspect) Object.assign(yaxis, { scaleanchor: "x", scaleratio: panel.aspect });
  const edge = panel.framed ? 10 : 0;
  return { ...common, xaxis, yaxis, annotations, shapes: panel.shapes, margin: { t: 24, r: edge, b: edge, l: edge } };
}
