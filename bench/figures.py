"""Draw the pictures of docs/figures.md.

    python bench/figures.py DATA_FOLDER OUT

DATA_FOLDER holds JetLat's three text files, qbo_radiosonde.nc and hgt_djf.nc.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import toporegimes as tr


def save(figure, path, dpi=80):
    figure.savefig(path, dpi=dpi)
    plt.close(figure)
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def main(data, out):
    out.mkdir(parents=True, exist_ok=True)
    save(tr.find_regimes(tr.datasets.jetlat(data)).plot_summary(), out / "jetlat_summary.png", 90)

    qbo = tr.find_regimes(tr.datasets.qbo(data))
    figure, (left, right) = plt.subplots(1, 2, figsize=(11.5, 5.2), layout="constrained")
    qbo.plot_regimes(left)
    qbo.plot(right)
    save(figure, out / "qbo_evidence.png")

    heights = tr.read(data / "hgt_djf.nc")
    anomalies = (heights - heights.mean("time")).assign_attrs(long_name="500 hPa height anomaly", units="m")
    winters = tr.kmeans(anomalies, 4, eofs=4, surrogates=0)
    axes = winters.plot_composites(anomalies)
    save(axes[0].figure, out / "height_composites.png", 100)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
