const DESCRIPTORS_PER_CONNECTION = 2;
/** The other descriptors are left for polls, the origin and the Durable Objects' files. */
const SHARE_FOR_LIVE_CONNECTIONS = 0.6;

/** The streams and sockets that workerd may hold. It inherits our limit on open files, and exits at it. */
export function connectionLimit(): number {
  const report = process.report.getReport() as {
    userLimits?: { open_files: { soft: number | "unlimited" } };
  };
  const soft = report.userLimits?.open_files.soft;
  const descriptors = Math.min(65_536, typeof soft === "number" ? soft : Infinity);
  return Math.floor((descriptors * SHARE_FOR_LIVE_CONNECTIONS) / DESCRIPTORS_PER_CONNECTION);
}
