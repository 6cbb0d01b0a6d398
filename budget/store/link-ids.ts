import { randomBytes } from "node:crypto";

/**
 * Returns a generator of ids that no process has used before. Each outbox entry gets one, and names that
 * of the entry before it, so two histories that reached the same position can be told apart.
 */
export function createLinkIds(): () => string {
  const prefix = randomBytes(9).toString("base64url");
  let count = 0;
  return () => prefix + (count++).toString(36);
}
