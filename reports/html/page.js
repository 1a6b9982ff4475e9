// Links each trace's diagram, rows and state panel. The page reads without any of this.
"use strict";

const stepsOf = (element) => element.dataset.steps.split(" ");

class Trace {
  constructor(root) {
    this.root = root;
    this.figure = root.querySelector("figure");
    this.svg = root.querySelector("svg");
    this.rows = [...root.querySelectorAll("tr[data-steps]")];
    this.marks = [...this.svg.querySelectorAll("[data-steps]")];
    this.rowOfStep = new Map(this.rows.flatMap((row, at) => stepsOf(row).map((step) => [step, at])));
    this.position = -1;
    this.original = this.svg.cloneNode(true);

    root.querySelector(".controls").hidden = false;
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("mouseover", (event) => this.light(this.rowAt(event.target), "pointed"));
    root.addEventListener("mouseleave", () => this.light(-1, "pointed"));
    this.scroller = this.figure.querySelector(".scroll");
    this.scroller.addEventListener("scroll", () => this.keepNamesInView());
  }

  get scale() {
    return this.svg.getBoundingClientRect().width / this.svg.viewBox.baseVal.width;
  }

  rowAt(target) {
    const linked = target.closest("[data-steps]");
    return linked ? (this.rowOfStep.get(stepsOf(linked)[0]) ?? -1) : -1;
  }

  click(event) {
    const action = event.target.dataset.action;
    if (action === "save") this.save();
    else if (action) this.act(action);
    else if (this.rowAt(event.target) >= 0) this.choose(this.rowAt(event.target));
  }

  act(action) {
    const last = this.rows.length - 1;
    const violation = this.rows.findIndex((row) => row.classList.contains("violation"));
    const wanted = {
      back: this.position < 0 ? last : this.position - 1,
      forward: this.position + 1,
      violation: violation < 0 ? last : violation,
    }[action];
    this.choose(Math.max(0, Math.min(last, wanted)));
    // Only a reader who has scrolled down to the rows is taken along.
    if (this.figure.classList.contains("pinned") && this.root.getBoundingClientRect().top < 0) {
      this.rows[this.position].scrollIntoView({ block: "nearest" });
    }
  }

  light(position, name) {
    this.rows.forEach((row, at) => row.classList.toggle(name, at === position));
    for (const mark of this.marks) {
      mark.classList.toggle(name, stepsOf(mark).some((step) => this.rowOfStep.get(step) === position));
    }
  }

  choose(position) {
    this.position = position;
    const row = this.rows[position];
    const [number, time, who, text] = [...row.cells].map((cell) => cell.textContent);
    const step = parseInt(number, 10);
    this.light(position, "chosen");
    this.root.querySelector("output").textContent = `Step ${step}, at ${time} s: ${who} ${text}`;
    this.root.querySelector(".state h3").textContent = `State after step ${step}`;
    this.root.querySelectorAll(".state dd").forEach((state, actor) => {
      const name = `data-state-${actor}`;
      const source = this.rows.findLast((earlier, at) => at <= position && earlier.hasAttribute(name));
      state.textContent = source.getAttribute(name);
      state.classList.toggle("changed", source === row && position > 0);
    });

    const cursor = this.svg.querySelector(".cursor");
    cursor.classList.add("placed");
    cursor.setAttribute("transform", `translate(${row.dataset.x} 0)`);
    this.scroller.scrollLeft = row.dataset.x * this.scale - this.scroller.clientWidth * 0.6;
    history.replaceState(null, "", `#${row.id}`);
  }

  keepNamesInView() {
    const shift = this.scroller.scrollLeft / this.scale;
    this.svg.querySelector(".names").setAttribute("transform", `translate(${shift} 0)`);
  }

  // The diagram stays in view above the rows, if that leaves them room.
  pin() {
    const height = this.figure.offsetHeight;
    const fits = height < innerHeight * 0.62;
    this.figure.classList.toggle("pinned", fits);
    this.root.style.setProperty("--pinned", `${fits ? height : 0}px`);
  }

  // A picture that is too wide for the screen opens on its violation.
  showEnd() {
    if (this.position >= 0 || this.scroller.scrollWidth <= this.scroller.clientWidth) return;
    this.scroller.scrollLeft = this.scroller.scrollWidth;
    this.root.querySelector("output").textContent = "Scroll the picture sideways, or step through it.";
  }

  get pixelsInView() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }

  save() {
    const copy = this.original.cloneNode(true);
    const style = document.createElementNS(copy.namespaceURI, "style");
    style.textContent = document.getElementById("diagram-style").textContent;
    copy.prepend(style);
    const text = new XMLSerializer().serializeToString(copy);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = "trace.svg";
    link.click();
  }
}

const traces = [...document.querySelectorAll(".trace")].map((root) => new Trace(root));

function followAddress() {
  for (const trace of traces) {
    trace.pin();
    const position = trace.rows.findIndex((row) => `#${row.id}` === location.hash);
    if (position >= 0) trace.choose(position);
    trace.showEnd();
  }
}

addEventListener("keydown", (event) => {
  const action = { ArrowLeft: "back", ArrowRight: "forward", v: "violation" }[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const [trace] = [...traces].sort((one, other) => other.pixelsInView - one.pixelsInView);
  if (!(trace?.pixelsInView > 0)) return;
  event.preventDefault();
  trace.act(action);
});
addEventListener("hashchange", followAddress);
addEventListener("resize", () => traces.forEach((trace) => trace.pin()));
followAddress();
