/** The stopwatch of `page.py`, which runs in the page before any of the page's own scripts. */

(() => {
  const SAMPLES = 40;
  const part = (name) => document.querySelector(`[data-testid=${name}]`);
  const ownFrame = requestAnimationFrame.bind(window);
  const painted = () => new Promise((resolve) => ownFrame(() => setTimeout(resolve)));
  const spent = { script: 0, layout: 0 };

  /** Layout is brought up to date at once, or it would count as the next script to read a size. */
  const timed = (work) => (...args) => {
    const start = performance.now();
    work(...args);
    const done = performance.now();
    document.body.getBoundingClientRect();
    spent.script += done - start;
    spent.layout += performance.now() - done;
  };
  for (const name of ["requestAnimationFrame", "setInterval"]) {
    const schedule = window[name].bind(window);
    window[name] = (work, ...rest) => schedule(timed(work), ...rest);
  }

  const press = timed((key) =>
    part("stepper").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))
  );
  const slide = timed((share) => {
    const slider = part("stepper").querySelector(".scrubber");
    slider.value = Math.round(share * slider.max);
    slider.dispatchEvent(new Event("input"));
  });
  const nextStep = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(part("step-index"), { subtree: true, characterData: true });
    });

  const MOVES = {
    "arrows": () => press("ArrowRight"),
    "Home/End": (i) => press(i % 2 ? "Home" : "End"),
    "slider": (i) => slide((i * 0.618) % 1),
    "play": nextStep,
  };

  window.probe = {
    async time(move) {
      part("stepper").focus();
      slide(0.9);
      const speed = part("stepper").querySelector(".speed");
      while (speed.textContent !== "16×") speed.click();
      await painted();
      if (move === "play") press(" ");
      const samples = [];
      for (let i = 0; i < SAMPLES; i++) {
        spent.script = spent.layout = 0;
        await MOVES[move](i);
        await painted();
        const nodes = part("stepper").querySelectorAll("*").length;
        samples.push({ ...spent, nodes, step: part("step-index").textContent });
      }
      if (move === "play") press(" ");
      return samples;
    },
  };
})();
