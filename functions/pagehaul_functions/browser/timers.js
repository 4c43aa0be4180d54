// Runs before the page's scripts. Gives a function that resolves once the page has no short timer left to fire and
// its elements have stopped changing, or after `limit` milliseconds.
(() => {
  // A sandboxed page runs no callbacks, not even ours.
  if (window !== top || matchMedia("(scripting: none)").matches) return () => {};
  const LONGEST_DELAY = 1500, RECURRING = 3, TICK = 16;
  const later = setTimeout.bind(window), now = performance.now.bind(performance), Pledge = Promise;
  const post = scheduler.postTask.bind(scheduler), elements = document.getElementsByTagName("*");
  const nextFrame = requestAnimationFrame.bind(window), whenIdle = then => post(then, {priority: "background"});
  const pending = new Map(), firings = new Map();

  for (const name of ["setTimeout", "setInterval"]) {
    window[name] = new Proxy(window[name], {
      apply(schedule, self, args) {
        const id = Reflect.apply(schedule, self, args), delay = Number(args[1]) || 0;
        if (delay > LONGEST_DELAY) return id;
        // The same code after the same delay, again and again, is a clock or a poll.
        const key = delay + (typeof args[0] === "function" ? Function.prototype.toString.call(args[0]) : "");
        if ((firings.get(key) ?? 0) < RECURRING) {
          pending.set(id, now() + delay);
          later(() => pending.delete(id) && firings.set(key, (firings.get(key) ?? 0) + 1), delay);
        }
        return id;
      },
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    window[name] = new Proxy(window[name], {
      apply: (clear, self, args) => (pending.delete(args[0]), Reflect.apply(clear, self, args)),
    });
  }

  return async limit => {
    const end = now() + limit;
    let before;
    do {
      before = elements.length;
      const tick = post(() => {}, {delay: TICK});
      await new Pledge(resolve => {
        // Frameworks build a page in slices, and a background task runs after the last. Only the next frame tells the
        // page what has come into view, and on a busy machine it is later than the tick.
        whenIdle(() => nextFrame(async () => (await tick, whenIdle(resolve))));
        post(resolve, {delay: Math.max(end - now(), 0)});
      });
    } while (now() < end && (elements.length !== before || [...pending.values()].some(due => due < end)));
  };
})()
