// Checks that the backend would see the visitor's own host, scheme and address. It sends a request
// through the Worker to a path at which Envoy answers with the values that it would forward.
import { z } from "zod";
import { messageOf } from "../../contracts/errors.ts";
import { ECHO_ADDRESS_HEADER, ECHO_PATH } from "../../contracts/messages/forwarding.ts";
import { blockedByCloudflare, USER_AGENT } from "../../service/http/outgoing.ts";
import { ALLOW_IN_CLOUDFLARE, type Fault } from "./checks.ts";

const TIMEOUT_MS = 10_000;

const echoSchema = z.object({ host: z.string(), scheme: z.string(), address: z.string() });

const DEPLOY_AGAIN =
  'run "surgegate render", and give Envoy all of the new http-filters.yaml or config';
const TRUST_PROXIES = "Add every proxy between the Worker and Envoy to filter.trustedProxies";

function compare(url: URL, addressAtWorker: string, echo: z.output<typeof echoSchema>): Fault[] {
  const faults: Fault[] = [];
  if (echo.host !== url.host) {
    faults.push({
      problem: `the backend is told the host ${echo.host} in place of ${url.host}`,
      fix: `Let no proxy before Envoy change Host or X-Forwarded-Host. Then ${DEPLOY_AGAIN}.`,
    });
  }
  if (`${echo.scheme}:` !== url.protocol) {
    faults.push({
      problem: `the backend is told the scheme ${echo.scheme} for a visit to ${url.origin}`,
      fix: `${TRUST_PROXIES}. Each must pass on X-Forwarded-Proto, as must Envoy (docs/concepts/forwarding.md).`,
    });
  }
  if (echo.address !== addressAtWorker) {
    faults.push({
      problem: `the backend is told the address ${echo.address} for a visitor at ${addressAtWorker}`,
      fix: `${TRUST_PROXIES}, and keep edge.origin in the Worker's zone or off Cloudflare.`,
    });
  }
  return faults;
}

export async function checkForwarding(edgeUrl: string): Promise<Fault[]> {
  const url = new URL(ECHO_PATH, edgeUrl);
  let response: Response;
  try {
    response = await fetch(url, {
      headers: { "user-agent": USER_AGENT },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch (error) {
    const why = messageOf((error as Error).cause ?? error);
    const fix = "Check edge.url, and that the Worker is deployed.";
    return [{ problem: `the Worker does not answer: ${why}`, fix }];
  }
  const addressAtWorker = response.headers.get(ECHO_ADDRESS_HEADER);
  const echo = echoSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (addressAtWorker === null) {
    const blocked = blockedByCloudflare(response);
    if (blocked !== undefined)
      return [{ problem: `${url.href}: ${blocked}`, fix: ALLOW_IN_CLOUDFLARE }];
    const fix = "Deploy this version's Worker, with a route for /.surgegate/* on edge.url.";
    return [{ problem: `the Worker did not forward ${url.href} (HTTP ${response.status})`, fix }];
  }
  if (echo === undefined) {
    const problem = `Envoy gave no echo (HTTP ${response.status}), so the visitor's host is lost`;
    return [{ problem, fix: `Check that edge.origin leads to Envoy. Then ${DEPLOY_AGAIN}.` }];
  }
  return compare(url, addressAtWorker, echo);
}
