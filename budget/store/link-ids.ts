import { randomBytes } from "node:crypto";

/** Gives texts that no process has given before. They name the links of the outbox's chain. */
export function createLinkIds(): () => string {
  const prefix = randomBytes(9).toString("base64url");
  let count = 0;
  return () => prefix + (count++).toString(36);
}
