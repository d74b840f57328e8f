// Stopwatches for widgets.py. Installed before the page's own scripts.
(() => {
  let onPaint = () => {};
  let longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });

  // A paint is new pixels on a canvas, a new headline number or a new line on a chart.
  const putImageData = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    putImageData.apply(this, args);
    onPaint(this.canvas);
  };
  const observe = (node, attributeFilter, callback) => {
    const observer = new MutationObserver(callback);
    observer.observe(node, { subtree: true, attributeFilter });
    return observer;
  };
  observe(document, ["data-value", "data-dial", "points"], (changes) => changes.forEach(({ target }) => onPaint(target)));

  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  // A promise is heard only once the page's own handler has returned, so all its painting counts.
  const nextPaint = (section) =>
    new Promise((resolve) => (onPaint = (node) => section.contains(node) && resolve())).then(() => performance.now());
  const stateChange = (section, wanted) =>
    new Promise((resolve) => {
      const check = () => wanted(section.dataset.state) && (observer.disconnect(), resolve(performance.now()));
      const observer = observe(section, ["data-state"], check);
      check();
    });
  const settled = (section) => stateChange(section, (state) => state !== "running");
  const allSettled = async () => {
    do await pause(200);
    while (document.querySelector("[data-state=running]"));
  };

  // Attacks of many steps on every picture, each unlike the last so that none is remembered.
  let jobs = 0;
  const job = (request) => gibbon.first.request(JSON.stringify({ channel: "benchmark", downloads: false, rest: 0, ...request }), {});
  const startLongJob = () => {
    const target = ["any", "panda", "gibbon", "teapot", "ostrich"][++jobs % 5];
    job({ ticket: -jobs, entry: "gibbon.chapters", experiment: "bench", settings: { target, steps: 40 - (jobs % 17) } });
  };

  globalThis.stopwatch = {
    /** Scroll to a chapter's widget, and time it from the moment it starts. A `large` one is asked to. */
    async start(name, large = false) {
      const section = document.getElementById(name);
      section.hidden = false;
      section.querySelector(".widget").scrollIntoView({ behavior: "instant" });
      if (large) {
        while (!section.dataset.gate) await pause(50);
        await pause(1000); // for its sample photographs
        if (section.dataset.gate === "offered") section.querySelector("[data-action=fetch]").click();
        if (section.dataset.state === "waiting") section.querySelector("[data-action=run]").click();
      }
      const started = await Promise.race([stateChange(section, (state) => state !== "waiting"), pause(3000)]);
      if (!started) return null; // It waits for the reader.
      const painted = await Promise.race([nextPaint(section), settled(section)]);
      return { first_paint: painted - started, done: (await settled(section)) - started };
    },

    /** Choose a seed with every chapter out of sight, so that each is timed from its start. */
    async reseed(seed) {
      for (const chapter of document.querySelectorAll(".chapter")) chapter.hidden = true;
      await pause(500);
      const field = document.querySelector("#train input[name=seed]");
      field.value = seed;
      field.dispatchEvent(new Event("change", { bubbles: true }));
      document.querySelector("#train .status [data-action=stop]")?.click();
    },

    /**
     * Move a dial to and fro. Gives each move's delay, from its input event to its paint, and the
     * time that the last move took to finish. `manner` is "drag", "busy" or "tap": see widgets.py.
     * A `lengthy` dial's work takes minutes, and is left unfinished.
     */
    async drag(dial, moves, manner, lengthy = false) {
      const section = dial.closest(".chapter");
      const move = (value) => {
        dial.value = value;
        dial.dispatchEvent(new Event("input", { bubbles: true }));
      };
      dial.scrollIntoView({ behavior: "instant", block: "end" });
      if (!lengthy) await allSettled();
      const [home, low, high] = [dial.value, +dial.min, +dial.max];
      const delays = [];
      for (let index = 0; delays.length < moves; index++) {
        const before = dial.value;
        dial.value = low + ((high - low) * Math.abs((index % 32) - 16)) / 16;
        if (dial.value === before) continue;
        if (manner === "busy") startLongJob(), await pause(20);
        if (manner === "tap") await pause(100 + ((index * 37) % 100));
        await new Promise(requestAnimationFrame);
        const started = performance.now();
        let drawn = false;
        onPaint = (node) => (drawn ||= node.matches("canvas") && section.contains(node));
        move(dial.value);
        await null; // Let the observers hear of whatever the page did on the spot.
        const limit = () => (lengthy ? pause(5000).then(() => performance.now()) : settled(section));
        delays.push((drawn ? performance.now() : await Promise.race([nextPaint(section), limit()])) - started);
      }
      job({});
      const released = performance.now();
      move(home);
      return { delays, finished: lengthy ? NaN : (await settled(section)) - released };
    },

    /** The longest main-thread task since the last call. Browsers report only those over 50 ms. */
    async longestTask() {
      await pause(100);
      const longest = Math.max(0, ...longTasks.map((task) => task.duration));
      longTasks = [];
      return longest;
    },
  };
})();
