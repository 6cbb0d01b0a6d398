import { WaitingRoomClient, type VisitorContext } from "./waiting-room-client.ts";
import type { Purchase, VisitPlan } from "./plan.ts";
import { type SiteResponse, describeResponse, type Paths, succeeded } from "./site-client.ts";

/** The built-in visit: sees some pages, waits in line if told to, and buys if there is a checkout. */
export class Visitor {
  readonly #visit: VisitPlan;
  readonly #paths: Paths;
  readonly #context: VisitorContext;
  readonly #waitingRoom: WaitingRoomClient;

  constructor(visit: VisitPlan, paths: Paths, context: VisitorContext) {
    this.#visit = visit;
    this.#paths = paths;
    this.#context = context;
    this.#waitingRoom = new WaitingRoomClient(visit, context);
  }

  async run(): Promise<void> {
    const { stats, pause } = this.#context;
    const { page, checkout } = this.#paths;
    const { userId, amount, pausesMs } = this.#visit;
    for (const pauseMs of pausesMs) {
      if (!(await this.#open(page)) || !(await pause(pauseMs))) return;
    }
    if (checkout !== undefined) {
      const receipt = await this.#open(checkout, { userId, amount });
      if (receipt === undefined) return;
      stats.counts.purchases += 1;
      stats.counts.rewardsSeen += receipt.body.reward?.rewardAmount ?? 0;
    }
    this.#waitingRoom.complete();
  }

  /** The shop's answer, or nothing if the visitor has left. */
  async #open(path: string, purchase?: Purchase): Promise<SiteResponse | undefined> {
    const { site, stats } = this.#context;
    const answer = await this.#waitingRoom.request({
      send: (tokens) => site.requestJson(path, tokens, purchase),
      isSuccess: succeeded,
      mayRetry: () => true,
      isKnownToBeGated: true,
    });
    if (answer === undefined || succeeded(answer)) return answer;
    const method = purchase === undefined ? "GET" : "POST";
    stats.recordFailedVisit(`${method} ${path.split("?")[0]} ${describeResponse(answer)}`);
    return undefined;
  }
}
