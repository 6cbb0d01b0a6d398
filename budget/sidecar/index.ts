import { currencyMismatch } from "../../contracts/config/currency.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { ActionReporter } from "../../service/action-reporter.ts";
import { CheckedClock } from "../../service/clock/checked-clock.ts";
import { every } from "../../service/every.ts";
import { createApi } from "../../service/http/api.ts";
import type { Logger } from "../../service/log.ts";
import type { StartService } from "../../service/service.ts";
import { campaignsApi } from "./api/campaigns.ts";
import { rewardsApi } from "./api/rewards.ts";
import { ledgerClient } from "./ledger-client.ts";
import { Campaigns } from "./campaigns.ts";
import { type Dependencies, systemClock } from "./rewards/dependencies.ts";
import { SidecarMetrics } from "./metrics.ts";
import { RedisConnection } from "../store/connection.ts";
import { createLinkIds } from "../store/link-ids.ts";

const WATCH_MS = 250;
const LEDGER_CHECK_MS = 2000;
const LOG_EVERY_MS = 5000;

/** Counts every fault, and logs each kind at most once in five seconds. */
function faultReporter(log: Logger, metrics: SidecarMetrics): (error: unknown) => void {
  const loggedAtMs = new Map<string, number>();
  return (error) => {
    const code = error instanceof SurgegateError ? error.code : "unreachable";
    metrics.failed(code);
    if (performance.now() - (loggedAtMs.get(code) ?? -Infinity) < LOG_EVERY_MS) return;
    loggedAtMs.set(code, performance.now());
    log.warn({ code, cause: messageOf(error) }, "rewards may be pending until this passes");
  };
}

export const startSidecar: StartService = async (context) => {
  const { loaded, secrets, log } = context;
  const metrics = new SidecarMetrics(context.metrics);
  let key: string | undefined;
  const drawKey = (): string => (key ??= secrets.key("SURGEGATE_DRAW_KEY"));
  if (Object.values(loaded().config.campaigns).some(({ lottery }) => lottery)) drawKey();
  const { askLedger, activate } = ledgerClient(context);

  const redis = new RedisConnection({ config: loaded().config.redis, secrets, log });
  await redis.firstAttempt();
  const checkedClock = await CheckedClock.start("sidecar", context, {
    Redis: () => redis.timeMs(),
  });
  const clock = { ...systemClock, nowMs: checkedClock.nowMs };
  const onFault = faultReporter(log, metrics);
  const newLinkId = createLinkIds();
  const dependencies: Dependencies = { redis, askLedger, drawKey, onFault, newLinkId, clock };
  const campaigns = new Campaigns(() => loaded().config, dependencies, activate);

  let loadedCampaigns = new Set<string>();
  async function watch(): Promise<void> {
    const seen: Parameters<SidecarMetrics["show"]>[0] = [];
    const usable = new Set<string>();
    const reads = campaigns.all().map(async ({ name, rules, real, shadow }) => {
      if (shadow) {
        seen.push({ campaign: name, isEnforced: false, figures: await shadow.watch(rules) });
      }
      const figures = await real.watch(rules);
      seen.push({ campaign: name, isEnforced: true, figures });
      if (figures.currency !== rules.currency) {
        const why = currencyMismatch(name, figures.currency, rules.currency);
        throw new SurgegateError("currency_changed", why);
      }
      usable.add(name);
    });
    await Promise.all(reads.map((read) => read.catch(onFault)));
    metrics.show(seen);
    loadedCampaigns = usable;
  }
  const watching = every(WATCH_MS, watch, onFault);

  let reachesLedger = false;
  async function checkLedger(): Promise<void> {
    const [campaign] = Object.keys(loaded().config.campaigns);
    if (campaign !== undefined) await askLedger(campaign, [], LEDGER_CHECK_MS);
    reachesLedger = true;
  }
  const checking = every(LEDGER_CHECK_MS, checkLedger, (cause) => {
    reachesLedger = false;
    onFault(new SurgegateError("ledger_unreachable", `the ledger: ${messageOf(cause)}`));
  });

  const actions = new ActionReporter(context);
  return {
    api: createApi()
      .route("/", rewardsApi(campaigns, context.auth, metrics, clock))
      .route("/", campaignsApi(campaigns, context, actions, clock.nowMs)),
    checks: () => ({
      redis: redis.isReady,
      ledger: reachesLedger,
      clock: checkedClock.isTrusted,
      campaigns: Object.keys(loaded().config.campaigns).every((name) => loadedCampaigns.has(name)),
    }),
    readAtStart: ["redis"],
    stop: async () => {
      await Promise.all([watching.stop(), checking.stop(), checkedClock.stop(), actions.stop()]);
      redis.close();
    },
  };
};
