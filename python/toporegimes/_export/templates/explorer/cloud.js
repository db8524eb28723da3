// The panel of the cloud, from the state of its controls.

const DENSE = 4000; // more rows than this are drawn with WebGL, which is slow to start but quick to move
const slider = document.getElementById("threshold");

function currentSlice() {
  return data.cloud.slices[slider.value];
}

function cloudPanel(picked) {
  const { axes, values, regimes, dots } = data.cloud;
  const { title, note, count, loops } = currentSlice();
  const chosen = [..."xyz"].map((name) => document.getElementById(`${name}-axis`).value).filter(Boolean);
  const at = (rows) => ({
    rows,
    points: chosen.map((axis) => rows.map((row) => values[axis][row])),
    hover: rows.map((row) => data.stamps[row]),
  });

  // A slice is the first rows. Every regime keeps its mark, and so its colour, even if it has none of them.
  const members = dots.map(() => []);
  for (let row = 0; row < count; row++) members[Math.max(regimes[row], 0)].push(row);
  const marks = [
    ...dots.map((mark, k) => ({ ...mark, ...at(members[k]), opacity: loops.length ? 0.3 : 0.8 })),
    ...loops.map((line) => ({ ...line, points: chosen.map((axis) => line.points[axis]) })),
  ];
  if (picked !== null) {
    const ring = { kind: "Dots", symbol: "ring", size: 14, colour: "#222222", opacity: 1, label: data.stamps[picked] };
    marks.push({ ...ring, ...at([picked]) });
  }
  return { title, note, marks, axes: chosen.map((axis) => axes[axis]), framed: true, dense: regimes.length > DENSE };
}
