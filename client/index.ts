// The client that a checkout uses to ask for rewards. No method throws, rejects or outlasts the deadline.

export interface ClientOptions {
  /** The sidecar's URL. */
  url: string;
  /** A token with the `checkout` role. */
  token: string;
  /** How long a call may take before it answers `pending`. The default is 250. */
  deadlineMs?: number;
}

/** Amounts are whole numbers of the currency's minor unit. Send the same fields every time. */
export type Purchase = {
  transactionSn: string;
  userId: string;
  /** When the payment was made. It decides dates and daily caps. */
  purchasedAt?: Date | string;
  merchantId?: string;
  /** The customer's tier, which selects their cashback and their lottery odds. */
  tier?: string;
  /** How it was paid, such as `wallet`. It is required if the campaign lists methods. */
  method?: string;
  /** What the campaign's caps name, such as `{ deviceId }`. */
  identifiers?: Record<string, string>;
} & ({ amount: number } | { rewardAmount: number });

export interface Problem {
  /** The sidecar's error code, or `deadline`, `unreachable` or `unexpected_answer`. */
  code: string;
  detail: string;
  /** The input that is at fault. */
  field?: string;
}

/**
 * `pending` means that the result is not known yet, so ask again. `rejected` means that the request is
 * wrong, so sending it again would not help.
 */
export interface Unanswered {
  outcome: "pending" | "rejected";
  rewardAmount: 0;
  problem?: Problem;
}

export interface Reward {
  outcome: "granted" | "exhausted" | "capped" | "voided" | "inactive";
  rewardAmount: number;
  /** Why the campaign is `inactive` for this purchase. */
  reason?: string;
}

export interface Quote extends Reward {
  lottery?: { oneIn: number; prize: number };
}

export interface TakenBack {
  /** It is `voided` if the whole purchase was refunded before its reward was asked for. */
  outcome: "refunded" | "voided";
  /** The reward that this refund took back. */
  rewardAmount: number;
}

export interface Refund {
  transactionSn: string;
  refundId: string;
  /** How much of the purchase was refunded. Leave it out for a refund of the whole purchase. */
  amount?: number;
}

type WithoutId<Shape> = Shape extends unknown ? Omit<Shape, "transactionSn"> : never;

export interface RewardsClient {
  reward(campaign: string, purchase: Purchase): Promise<Reward | Unanswered>;
  /** `pending` until the ledger has stored the refund, which then survives any fault. Ask again. */
  refund(campaign: string, refund: Refund): Promise<TakenBack | Unanswered>;
  /**
   * Undoes a transaction's reward, whether it was granted, is still on its way, or never will be.
   * Like a refund, it is `pending` until the ledger has stored it.
   */
  void(campaign: string, transactionSn: string): Promise<TakenBack | Unanswered>;
  /** What a purchase would get now. It moves no money and makes no draw. */
  quote(campaign: string, purchase: WithoutId<Purchase>): Promise<Quote | Unanswered>;
}

const REWARD_OUTCOMES = ["granted", "exhausted", "capped", "voided", "inactive", "pending"];
const REFUND_OUTCOMES = ["refunded", "voided"];
// A bad token or an unknown campaign can be a rollout that is half done, so those stay pending.
const REJECTING_STATUSES = [400, 409, 413];
// Timers fire a little late, so the deadline's timer is set this much earlier.
const TIMER_SLACK_MS = 5;

interface Call {
  path: string[];
  body: object;
  outcomes: string[];
}

/**
 * JSON writes NaN and Infinity as null, and a refund whose amount is null returns the whole purchase.
 * Sent as text, such a number is refused by its field's name.
 */
function keepInvalidNumbers(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

function unanswered(outcome: Unanswered["outcome"], code: string, cause: unknown): Unanswered {
  const detail = cause instanceof Error ? cause.message : String(cause);
  return { outcome, rewardAmount: 0, problem: { code, detail } };
}

async function answerOf<Answer>(
  response: Response,
  outcomes: string[],
): Promise<Answer | Unanswered> {
  const json: unknown = await response.json().catch(() => null);
  const body = (json ?? {}) as Partial<Reward & Problem>;
  if (
    response.ok &&
    outcomes.includes(body.outcome ?? "") &&
    Number.isSafeInteger(body.rewardAmount)
  ) {
    return body as Answer;
  }
  const { code, detail = "", field } = body;
  if (code === undefined) {
    return unanswered("pending", "unexpected_answer", `HTTP ${response.status}`);
  }
  const outcome = REJECTING_STATUSES.includes(response.status) ? "rejected" : "pending";
  return { outcome, rewardAmount: 0, problem: { code, detail, ...(field && { field }) } };
}

/**
 * @example
 * const rewards = createRewardsClient({ url: "http://127.0.0.1:8081", token });
 * const { outcome, rewardAmount } = await rewards.reward("giveaway", { transactionSn, userId, amount });
 */
export function createRewardsClient({
  url,
  token,
  deadlineMs = 250,
}: ClientOptions): RewardsClient {
  // A bad URL or token throws here, at start-up, so that no checkout has to handle it.
  const base = `${new URL(url).href.replace(/\/$/, "")}/v1/campaigns/`;
  if (!/^\S+$/.test(token.trim())) throw new TypeError("the token is empty or has a space in it");
  const headers = { authorization: `Bearer ${token.trim()}`, "content-type": "application/json" };

  // The call is built inside the `try`, so that bad input from plain JavaScript is rejected, not thrown.
  async function send<Answer>(
    buildCall: () => Call,
    signal: AbortSignal,
  ): Promise<Answer | Unanswered> {
    let request;
    try {
      const { path, body, outcomes } = buildCall();
      if (path.some((part) => typeof part !== "string" || /^\.{0,2}$/.test(part))) {
        throw new TypeError(
          'a campaign and a transactionSn are strings other than "", "." and ".."',
        );
      }
      request = {
        path: path.map(encodeURIComponent).join("/"),
        body: JSON.stringify(body, keepInvalidNumbers),
        outcomes,
      };
    } catch (error) {
      return unanswered("rejected", "invalid_input", error);
    }
    try {
      const { path, body, outcomes } = request;
      const response = await fetch(base + path, { method: "POST", headers, body, signal });
      return await answerOf<Answer>(response, outcomes);
    } catch (error) {
      return unanswered("pending", "unreachable", (error as Error).cause ?? error);
    }
  }

  function call<Answer>(buildCall: () => Call): Promise<Answer | Unanswered> {
    return new Promise((resolve) => {
      const giveUp = new AbortController();
      const timer = setTimeout(
        () => {
          resolve(unanswered("pending", "deadline", `no answer within ${deadlineMs} ms`));
          giveUp.abort();
        },
        Math.max(0, deadlineMs - TIMER_SLACK_MS),
      );
      void send<Answer>(buildCall, giveUp.signal).then((answer) => {
        clearTimeout(timer);
        resolve(answer);
      });
    });
  }

  const refund: RewardsClient["refund"] = (campaign, request) =>
    call(() => {
      const { transactionSn, ...body } = request;
      return {
        path: [campaign, "rewards", transactionSn, "refunds"],
        body,
        outcomes: REFUND_OUTCOMES,
      };
    });

  return {
    reward: (campaign, body) =>
      call(() => ({ path: [campaign, "rewards"], body, outcomes: REWARD_OUTCOMES })),
    quote: (campaign, body) =>
      call(() => ({ path: [campaign, "quotes"], body, outcomes: REWARD_OUTCOMES })),
    refund,
    void: (campaign, transactionSn) => refund(campaign, { transactionSn, refundId: "void" }),
  };
}
export * from "./waiting-room/fetch.ts";
