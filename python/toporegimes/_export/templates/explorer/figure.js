// A panel on the page, with its title, its legend and the buttons that save it.

const SAVED = { width: 800, height: 620, scale: 3 }; // a PNG is 2400 pixels wide: a journal's page at 300 dpi
const CONFIG = { displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };
const SOLID_CONFIG = { displaylogo: false, modeBarButtons: [["tableRotation", "pan3d", "resetCameraDefault3d"]] };

function element(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function swatch(parent, glyph, colour, text) {
  element(parent, "span", "", glyph).style.color = colour;
  parent.append(` ${text}`);
}

class Figure {
  /** `describe` returns the panel as it should now be, and `shade` the colour in which to draw a colour. */
  constructor(parent, id, describe, shade) {
    Object.assign(this, { id, describe, shade, root: element(parent, "figure") });
    const caption = element(this.root, "figcaption");
    this.title = element(caption, "h3");
    for (const format of ["png", "svg"]) {
      const button = element(caption, "button", "", format.toUpperCase());
      Object.assign(button, { title: `Save as ${format.toUpperCase()}`, onclick: () => this.save(format) });
    }
    this.note = element(this.root, "p", "note");
    this.plot = Object.assign(element(this.root, "div", "plot"), { id });
    this.legend = element(this.root, "div", "legend");
  }

  /** Plotly's layout misses a turn by wheel, by touch or by a drag that ends outside, so the scene is asked. */
  get camera() {
    return this.plot._fullLayout?.scene?._scene?.getCamera();
  }

  draw() {
    const panel = this.describe();
    this.title.replaceChildren();
    swatch(this.title, panel.colour ? "■" : "", panel.colour, panel.title);
    this.note.textContent = [panel.note, ...axisNotes(panel)].join(" ");
    this.legend.replaceChildren();
    for (const entry of legend(panel)) swatch(element(this.legend, "span"), ...entry);
    const size = { width: this.root.clientWidth, height: this.plot.clientHeight };
    const config = panel.axes.length === 3 ? SOLID_CONFIG : CONFIG;
    return Plotly.react(this.plot, traces(panel, this.shade), layout(panel, size, this.camera), config);
  }

  /** The file has what the page shows round the plot, and the user's zoom. */
  save(format) {
    const panel = { ...this.describe(), shapes: [] };
    const saved = layout(panel, SAVED, this.camera);
    for (const axis of ["xaxis", "yaxis"]) if (saved[axis]) saved[axis].range = [...this.plot.layout[axis].range];
    const lines = [wrapped(panel.title, 75), wrapped([panel.key?.label, this.note.textContent].join(" ").trim(), 110)];
    saved.title = { text: lines[0], subtitle: { text: lines[1] }, y: 1, yanchor: "top", pad: { t: 30 } };
    saved.margin = { t: 50 + 18 * lines.join("<br>").split("<br>").length, r: 20, b: 20, l: 20 };
    saved.showlegend = !panel.key;
    saved.legend = { orientation: "h", yref: "container", y: 0, yanchor: "bottom", itemsizing: "constant" };
    const words = panel.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const filename = [data.name, this.id, ...words].join("-");
    return Plotly.downloadImage({ data: traces(panel, this.shade), layout: saved }, { ...SAVED, format, filename });
  }
}
