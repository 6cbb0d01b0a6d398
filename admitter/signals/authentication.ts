import type { SignalConfig } from "../../contracts/config/targets.ts";
import type { JsonRequest } from "../fetch-json.ts";

/** The secrets SURGEGATE_PROMETHEUS_TOKEN and SURGEGATE_PROMETHEUS_PASSWORD. */
export interface Credentials {
  token?: string;
  password?: string;
}

/** The token and headers of a signal's queries. Throws if a secret that it needs is not set. */
export function authenticationOf(
  signal: SignalConfig,
  { token, password }: Credentials,
): Pick<JsonRequest, "token" | "headers"> {
  const { username, tokenHeader } = signal;
  if (username === undefined && tokenHeader === undefined) {
    return { token, headers: signal.headers };
  }
  const headers = { ...signal.headers };
  if (username !== undefined) {
    if (password === undefined) throw new Error("username needs SURGEGATE_PROMETHEUS_PASSWORD");
    headers.authorization = `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
  }
  if (tokenHeader !== undefined) {
    if (token === undefined) throw new Error("tokenHeader needs SURGEGATE_PROMETHEUS_TOKEN");
    headers[tokenHeader] = token;
  }
  return { token: undefined, headers };
}
