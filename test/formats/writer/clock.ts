/** The fixtures' business day. It is in the past, so no stored time is ahead of a test's clock. */
export const DAY = "2025-06-02";
export const WRITTEN_AT_MS = Date.parse(`${DAY}T12:00:00+09:00`);

/** Moves this process's wall clock to `atMs`, from where it runs on. */
export function setClock(atMs) {
  const SystemDate = Date;
  const offsetMs = atMs - SystemDate.now();
  const now = () => SystemDate.now() + offsetMs;
  globalThis.Date = new Proxy(SystemDate, {
    construct: (_, given) => new SystemDate(...(given.length > 0 ? given : [now()])),
    get: (_, key) => (key === "now" ? now : SystemDate[key]),
  });
}
