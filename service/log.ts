import { destination, type Logger, pino } from "pino";

export type { Logger };

/** One JSON object a line, on stderr, so that stdout is left for results. */
export function createLogger(service: string, level = process.env.SURGEGATE_LOG_LEVEL): Logger {
  return pino(
    {
      level: level ?? "info",
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination(2),
  );
}
