// Spins for the first half of every 20 ms, for as many seconds as its argument says. At real-time
// priority that is half of the core, however many other processes want it. An ordinary process
// would get a smaller share beside eight workers than beside two.

/** With 4 ms, the switching alone made each django-oscar page a quarter more costly. */
const PERIOD_MS = 20;

const endMs = performance.now() + Number(process.argv[2]) * 1000;
const neverChanges = new Int32Array(new SharedArrayBuffer(4));
console.log("started");
for (let nowMs = performance.now(); nowMs < endMs; nowMs = performance.now()) {
  const intoPeriodMs = nowMs % PERIOD_MS;
  if (intoPeriodMs >= PERIOD_MS / 2) Atomics.wait(neverChanges, 0, 0, PERIOD_MS - intoPeriodMs);
}
