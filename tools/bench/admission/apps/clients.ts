// The HTTP clients of the benchmarks' visitors.
import { visitorPath } from "../../../../contracts/messages/visitor.ts";
import { urlOf } from "../../../programs/ports.ts";
import {
  SiteClient,
  type SiteRequest,
  type SiteResponse,
  succeeded,
  type Tokens,
} from "../../../rehearsal/site-client.ts";
import { ROOM } from "./catalogue.ts";
import type { PinnedApp } from "./pinned-app.ts";

const LINE_PATHS = new Set([visitorPath(ROOM, "tickets"), visitorPath(ROOM, "status")]);

/** Names a request without the values in its query, which differ from one visitor to the next. */
export function pageOf({ method, path }: SiteRequest): string {
  return `${method} ${path.replaceAll(/=[^&]*/g, "")}`;
}

/** Asks the app itself, under the app's public name, as Envoy would. */
export class DirectClient extends SiteClient {
  override readonly origin: string;

  constructor(app: PinnedApp) {
    super(app.url);
    this.origin = urlOf(app.edgePort);
  }

  override send(request: SiteRequest, tokens: Tokens): Promise<SiteResponse> {
    const headers = { ...request.headers, host: new URL(this.origin).host };
    return super.send({ ...request, headers }, tokens);
  }
}

export interface TimedAnswer {
  page: string;
  ms: number;
  hasFailed: boolean;
}

/** Times every answer, except those that belong to waiting in line. */
export class TimingClient extends SiteClient {
  readonly #answers: TimedAnswer[] = [];

  override async send(request: SiteRequest, tokens: Tokens): Promise<SiteResponse> {
    const sentMs = performance.now();
    const answer = await super.send(request, tokens);
    if (answer.waitingRoom === undefined && !LINE_PATHS.has(request.path)) {
      const ms = performance.now() - sentMs;
      this.#answers.push({ page: pageOf(request), ms, hasFailed: !succeeded(answer) });
    }
    return answer;
  }

  /** The answers since this was last called. */
  takeAnswers(): TimedAnswer[] {
    return this.#answers.splice(0);
  }
}
