// What Surgegate's own HTTP clients share.

/** Appends a path to a base URL. Unlike `new URL`, it keeps any path that the base has. */
export function joinUrl(base: string, path: string): string {
  return base.replace(/\/+$/, "") + path;
}

/** Security rules often block the default of a script or a library. A rule can allow this one by name. */
export const USER_AGENT = "Surgegate";

/** Every message of `blockedByCloudflare` starts with this. */
export const BLOCKED_BY_CLOUDFLARE = "Cloudflare's security rules answered";

/**
 * Describes an answer that Cloudflare gave in place of the Worker or a service, or returns
 * undefined. Surgegate itself refuses a program only with JSON.
 */
export function blockedByCloudflare({
  status,
  headers,
}: Pick<Response, "status" | "headers">): string | undefined {
  const ray = headers.get("cf-ray");
  const reference = ray === null ? "" : ` (Ray ID ${ray})`;
  if (headers.get("cf-mitigated") === "challenge") {
    return `${BLOCKED_BY_CLOUDFLARE} with a challenge page${reference}`;
  }
  const isPage = !headers.get("content-type")?.includes("json");
  if (ray === null || !isPage || (status !== 403 && status !== 429)) return undefined;
  return `${BLOCKED_BY_CLOUDFLARE} ${status}, or a proxy behind them did${reference}`;
}
