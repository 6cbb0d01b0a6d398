import { randomUUID } from "node:crypto";
import { CookieJar } from "tough-cookie";
import { WaitingRoomClient, type VisitorContext } from "../waiting-room-client.ts";
import type { VisitPlan } from "../plan.ts";
import type { SiteResponse, Tokens } from "../site-client.ts";
import { AnswerReader } from "./answer-reader.ts";
import { hasExpectedStatus, unmetExpectation } from "./expectations.ts";
import { ENVIRONMENT_PREFIX, type Value } from "./placeholders.ts";
import { isRedirect, redirected, requestOf, type StepRequest } from "./request.ts";
import type { Script, Step } from "./schema.ts";

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 10;

type Outcome = "done" | "visitorLeft" | { failure: string };

/** A request that may have had an effect is never sent twice: that could place a second order. */
function mayRetry({ method }: StepRequest, { status, headers }: SiteResponse): boolean {
  const wasShed = status === 429 || (status === 503 && "retry-after" in headers);
  const onlyReads = method === "GET" || method === "HEAD";
  return wasShed || (onlyReads && [0, 502, 503, 504].includes(status));
}

/** One visitor who runs a script, with a cookie jar and saved values of their own. */
export class ScriptVisitor {
  readonly #visit: VisitPlan;
  readonly #script: Script;
  readonly #context: VisitorContext;
  readonly #waitingRoom: WaitingRoomClient;
  readonly #jar = new CookieJar(undefined, { looseMode: true });
  readonly #values: Map<string, Value>;
  #page: URL | undefined;

  constructor(visit: VisitPlan, script: Script, context: VisitorContext) {
    this.#visit = visit;
    this.#script = script;
    this.#context = context;
    this.#waitingRoom = new WaitingRoomClient(visit, context);
    this.#values = new Map<string, Value>([
      ["visitor", visit.number],
      ["origin", context.site.origin],
    ]);
  }

  async run(): Promise<void> {
    const { stats, pause } = this.#context;
    for (const [index, step] of this.#script.steps.entries()) {
      if (index > 0 && !(await pause(this.#visit.pausesMs[index - 1] ?? 0))) return;
      const outcome = await this.#runStep(step);
      if (outcome === "visitorLeft") return;
      if (outcome !== "done") {
        const request = `${step.method} ${step.path.split("?")[0]}`;
        return stats.recordFailedVisit(`${step.location} ${request} ${outcome.failure}`);
      }
    }
    this.#waitingRoom.complete();
  }

  #valueOf(name: string): Value {
    if (!name.startsWith(ENVIRONMENT_PREFIX)) return this.#values.get(name) ?? "";
    return this.#script.environment[name.slice(ENVIRONMENT_PREFIX.length)] ?? "";
  }

  async #runStep(step: Step): Promise<Outcome> {
    const { origin } = this.#context.site;
    this.#values.set("uuid", randomUUID());
    let request = await requestOf(step, (name) => this.#valueOf(name), {
      origin,
      page: this.#page,
    });

    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const { url } = request;
      if (url?.origin !== origin) {
        const where = `leads to ${url?.origin ?? "an invalid address"}, and only ${origin} is sent load`;
        return {
          failure: redirects === 0 ? where : `${where}; to stop at the redirect, expect its status`,
        };
      }
      const answer = await this.#waitingRoom.request({
        send: (tokens) => this.#send(request, url, tokens),
        isSuccess: (it) => isRedirect(it.status) || hasExpectedStatus(step, it),
        mayRetry: (it) => mayRetry(request, it),
        isKnownToBeGated: false,
      });
      if (answer === undefined) return "visitorLeft";

      const location = answer.headers.location?.toString();
      const follows = isRedirect(answer.status) && !hasExpectedStatus(step, answer);
      if (!follows || location === undefined) return this.#finishStep(step, answer, url);
      request = redirected(request, answer.status, URL.parse(location, url.href));
    }
    return { failure: `was redirected more than ${MAX_REDIRECTS} times` };
  }

  async #send(
    { method, headers, body }: StepRequest,
    url: URL,
    tokens: Tokens,
  ): Promise<SiteResponse> {
    const cookies = [this.#jar.getCookieStringSync(url.href), headers.cookie].filter(Boolean);
    const withCookies = { ...headers, cookie: cookies.join("; ") || undefined };
    const path = url.pathname + url.search;
    const request = { method, path, headers: withCookies, body, timeoutMs: TIMEOUT_MS };
    const answer = await this.#context.site.send(request, tokens);
    for (const cookie of [answer.headers["set-cookie"] ?? []].flat()) {
      this.#jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
    return answer;
  }

  #finishStep(step: Step, answer: SiteResponse, url: URL): Outcome {
    const failure = unmetExpectation(step, answer, url);
    if (failure !== undefined) return { failure };
    const isPage = answer.headers["content-type"]?.includes("html") && !isRedirect(answer.status);
    if (isPage) this.#page = url;

    const cookies = (): { key: string; value: string }[] =>
      this.#jar.getCookiesSync(url.href, { allPaths: true });
    const reader = new AnswerReader({ ...answer, url, cookies });
    for (const [name, source] of Object.entries(step.save)) {
      const value = reader.read(source);
      if (value === undefined) {
        return { failure: `has nothing to save as ${name} at ${JSON.stringify(source)}` };
      }
      this.#values.set(name, value);
    }
    return "done";
  }
}
