// Draws each parts/chart.html in the page's own colours.

const SERIES_COLOURS = ["accent", "rust", "green", "amber", "muted"];
const POINT_SHAPES = ["circle", "triangle", "rect", "rectRot", "crossRot"];

function colour(name) {
  // A canvas cannot resolve light-dark(), but an element can.
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function dataset({ name, points, dashed }, index) {
  const ink = colour(SERIES_COLOURS[index % SERIES_COLOURS.length]);
  const bareLine = dashed || points.length > 40;
  return {
    label: name,
    data: points.map(([x, y]) => ({ x, y })),
    borderColor: ink,
    backgroundColor: ink,
    borderWidth: 2,
    borderDash: dashed ? [6, 4] : [],
    maxBarThickness: 48,
    pointStyle: bareLine ? "line" : POINT_SHAPES[index % POINT_SHAPES.length],
    pointRadius: bareLine ? 0 : 3.5,
  };
}

function axis(title, range) {
  return { title: { display: true, text: title }, min: range?.[0], max: range?.[1], grid: { color: colour("line") } };
}

function draw(figure) {
  const chart = JSON.parse(figure.querySelector("script").textContent);
  const canvas = figure.querySelector("canvas");
  const numeric = chart.series.some(({ points }) => typeof points[0]?.[0] === "number");
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type: chart.kind,
    data: { datasets: chart.series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: chart.series.length > 1, labels: { usePointStyle: true, boxHeight: 7 } } },
      scales: {
        x: { ...axis(chart.x_title, chart.x_range), type: numeric ? "linear" : "category", ticks: { maxTicksLimit: 10 } },
        y: { ...axis(chart.y_title, chart.y_range), beginAtZero: true },
      },
    },
  });
}

function drawAll() {
  Chart.defaults.color = colour("muted");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  document.querySelectorAll("[data-chart]").forEach(draw);
}

drawAll();
document.addEventListener("themechange", drawAll);
