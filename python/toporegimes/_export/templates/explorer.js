const slider = document.getElementById("threshold");
const options = { responsive: true, displaylogo: false, modeBarButtonsToRemove: ["sendChartToCloud"] };
const colour = (i) => data.colours[i % data.colours.length];
const titled = (text, rest) => ({ title: { text }, ...rest });

function drawBars() {
  const thresholds = data.slices.map((s) => s.threshold);
  const symbols = ["circle", "star", "triangle-up"];
  const marks = (name, [x, y], marker) => ({ name, x, y, marker, mode: "markers" });
  const traces = data.bars.kinds.map(([name, points], i) =>
    marks(name, points, { symbol: symbols[i], color: colour(i < 2 ? 0 : 1), size: 8 }),
  );
  ["components of 1 % or more", "loops"].forEach((name, i) => {
    const line = { color: colour(i), dash: i ? "dot" : "dash" };
    traces.push({ name: `noise: ${name}`, x: thresholds, y: data.bars.noise[i], mode: "lines", line });
  });
  traces.push(marks("significant", data.bars.significant, { symbol: "circle-open", color: "black", size: 18 }));
  const layout = {
    xaxis: titled("rows kept (%)"),
    yaxis: titled("lifespan", { rangemode: "tozero" }),
    legend: { orientation: "h", y: -0.16 },
    margin: { t: 10, r: 10, l: 55 },
  };
  return Plotly.newPlot("bars", traces, layout, options).then((plot) =>
    plot.on("plotly_click", (click) => {
      slider.value = thresholds.indexOf(click.points[0].x);
      drawSlice();
    }),
  );
}

// The axes keep the range of the whole cloud, so that slices are seen to nest.
const [xaxis, yaxis, zaxis] = data.points.map((column, k) => {
  const least = column.reduce((a, b) => Math.min(a, b));
  const most = column.reduce((a, b) => Math.max(a, b));
  return titled(data.axes[k], { range: least < most ? [least, most] : [least - 1, most + 1] });
});

function drawSlice() {
  const slice = data.slices[slider.value];
  const owners = atob(slice.owners);
  const traces = ["other rows", ...slice.components].map((name, k) => ({
    type: "scatter3d",
    mode: "markers",
    name,
    x: [],
    y: [],
    z: [],
    text: [],
    hoverinfo: "text",
    showlegend: k > 0,
    marker: { size: k ? 2.5 : 1.8, color: k ? colour(k - 1) : data.grey, opacity: slice.loops.length ? 0.25 : 1 },
  }));
  for (let i = 0; i < owners.length; i++) {
    const trace = traces[owners.charCodeAt(i)];
    ["x", "y", "z"].forEach((axis, k) => trace[axis].push(data.points[k][i]));
    trace.text.push(data.dates[i]);
  }
  slice.loops.forEach(({ name, parts }, k) => {
    const line = { width: 7, color: colour(slice.components.length + k) };
    parts.forEach(([x, y, z], part) =>
      traces.push({ type: "scatter3d", mode: "lines", name, x, y, z, line, hoverinfo: "name", showlegend: !part }),
    );
  });
  const drawn = owners.length < slice.rows ? `, ${owners.length} drawn` : "";
  document.getElementById("caption").textContent = `Threshold ${slice.threshold} %: ${slice.rows} rows${drawn}`;
  const layout = {
    scene: { xaxis, yaxis, zaxis, aspectmode: "cube", camera: { eye: { x: 1.1, y: -1.7, z: 0.8 } } },
    uirevision: "keep the camera",
    showlegend: true,
    legend: { x: 0, y: 1, itemsizing: "constant" },
    margin: { t: 0, r: 0, b: 0, l: 0 },
  };
  const here = { type: "line", x0: slice.threshold, x1: slice.threshold, yref: "paper", y0: 0, y1: 1 };
  Plotly.relayout("bars", { shapes: [{ ...here, layer: "below", line: { color: "#ddd", width: 14 } }] });
  return Plotly.react("cloud", traces, layout, options);
}

function drawComposites({ name, rows, axes, ticks, values, range: [zmin, zmax] }) {
  values.forEach((z, k) => {
    const panel = document.getElementById("composites").appendChild(document.createElement("div"));
    const layout = { title: { text: `regime ${k}: ${rows[k]} rows`, font: { size: 14 } }, margin: { t: 35, b: 45, l: 55, r: 10 } };
    if (axes.length === 1) {
      const yaxis = titled(name, { range: [Math.min(zmin, 0), Math.max(zmax, 0)] });
      const bars = { type: "bar", x: ticks[0], y: z, marker: { color: colour(k) } };
      Plotly.newPlot(panel, [bars], { ...layout, yaxis, xaxis: { type: "category" } }, options);
      return;
    }
    const colorscale = zmin === -zmax ? [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]] : "Cividis";
    const colorbar = { title: { text: name, side: "right" }, thickness: 12 };
    const map = { type: "heatmap", x: ticks[1], y: ticks[0], z, zmin, zmax, colorscale, colorbar };
    Plotly.newPlot(panel, [map], { ...layout, xaxis: titled(axes[1]), yaxis: titled(axes[0]) }, options);
  });
}

if (data.composites) drawComposites(data.composites);
slider.addEventListener("input", drawSlice);
drawBars()
  .then(drawSlice)
  .then(() => (document.body.dataset.ready = "true"));
