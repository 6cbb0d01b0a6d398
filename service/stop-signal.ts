/** Aborts on SIGINT, SIGTERM or SIGHUP. Repeats are ignored: Ctrl-C through npm arrives twice. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());
  return stopping.signal;
}
