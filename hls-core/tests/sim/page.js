// Uses the report of `kernel` as a reader would, and lists on the root element what failed.
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const inView = (element) => box(element).height > 0 && box(element).top >= 0 && box(element).top < innerHeight;
const follow = (link) => (link.click(), document.querySelector(link.hash));

const checks = {
  "nothing ran or was loaded": () =>
    document.title === "kernel: hardware report" && all("img, #bold, [src], link").length === 0,
  "source is shown as written": () =>
    all(".listing code").some((line) => line.textContent.endsWith("<\/script> & <img src=x> é")),
  "every link has one target": () =>
    all("a").length > 30 && all("a").every((link) => all(link.hash).length === 1),
  "the source is beside the figures": () =>
    box(all("aside")[0]).left >= box(all("main")[0]).right - 1,
  "nothing spills sideways": () =>
    all("main, aside").every((pane) => pane.scrollWidth <= pane.clientWidth),
  "the slowest loop is explained at once": () =>
    inView(all(".verdict")[0]) && all(".verdict")[0].innerText.includes("needs power from the one before"),
  "its line is marked in the source": () =>
    all(".listing .blamed").some((line) => line.textContent.includes("wrapping_mul(power)")),
  "bars stand in their cycle's column": () =>
    all("details[open] .chart").every((chart) => {
      const left = (bar) => Math.round(box(bar).left);
      const ticks = [...chart.querySelectorAll(".axis i")].map(left);
      const bars = [...chart.querySelectorAll(":scope > :not(.axis) i")];
      return ticks[1] > ticks[0] && bars.every((bar) => left(bar) === ticks[bar.style.getPropertyValue("--c")]);
    }),
  "a chart's row leads to its line": () => {
    const line = follow(all("details[open] .chart .blamed a")[0]);
    return inView(line) && line.matches(".listing :target");
  },
  "a loop's cost leads to its schedule": () => {
    const label = all(".listing .slow").find((link) => link.textContent === "3 cycles a trip");
    const schedule = follow(label);
    return schedule.closest("details").open && inView(schedule) && schedule.innerText.includes("read links");
  },
};

const passes = (name) => {
  try {
    return checks[name]();
  } catch {
    return false;
  }
};
addEventListener("load", () => {
  document.documentElement.dataset.failed = Object.keys(checks).filter((name) => !passes(name)).join("; ");
});
