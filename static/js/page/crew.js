// The extra workers that one worker's long job is shared with. gibbon/worker/crew.py shares it out.
const MOST = 3;
const IDLE_MS = 10_000;
const SHARE_OF_MEMORY = 1 / 4;

/** How many helpers this device can afford, if each worker takes so many megabytes. */
function affordable(megabytes) {
  // Only Chromium says how much memory there is. A phone's browser closes a greedy tab unasked.
  const gigabytes = navigator.deviceMemory ?? (matchMedia("(pointer: coarse)").matches ? 2 : 4);
  const workers = Math.floor((1000 * gigabytes * SHARE_OF_MEMORY) / megabytes);
  return Math.min(MOST, navigator.hardwareConcurrency - 1, workers - 1);
}

export class Crew {
  #helpers = new Map();
  #hired = 0;
  #idle;

  /** `leader` is a Laboratory, and `hire()` gives another like it, with its downloads begun. */
  constructor(leader, hire) {
    Object.assign(this, { leader, hire });
  }

  /** The leader says this after each item of a long job. */
  want(count, megabytes) {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.dismiss(), IDLE_MS);
    while (this.#helpers.size < Math.min(count, affordable(megabytes))) this.#add(this.#hired++);
  }

  dismiss() {
    for (const [helper, worker] of this.#helpers) {
      worker.stop();
      if (worker.joined) this.leader.tell({ dismiss: true, helper });
    }
    this.#helpers.clear();
  }

  // One that fails stays on the books until the job is over, so it is not started again and again.
  async #add(helper) {
    const { worker, gathered } = this.hire();
    this.#helpers.set(helper, worker);
    const started = new Promise((resolve) => (worker.onstatus = () => worker.status === "loading" || resolve()));
    await Promise.all([started, gathered]).catch(() => worker.stop());
    if (worker.status !== "ready") return;
    const { port1, port2 } = new MessageChannel();
    worker.tell({ follow: port1 }, [port1]);
    this.leader.tell({ lead: port2, helper }, [port2]);
    worker.joined = true;
  }
}
