import { Gate } from "./gate";
import * as host from "./host/host";
import { readRequest, readResponse } from "./host/messages";
import { CurrentLimits } from "./limits/current-limits";
import { Verifier } from "./pass/verifier";
import { Classifier } from "./paths/classify";
import { RouteClass } from "./paths/route";
import { refuse } from "./refuse";
import { Reporter } from "./reporting/reporter";
import { Stats } from "./reporting/stats";
import { mayStillBeUploading, sampleEndedRequest } from "./reporting/timing";
import { Total, Totals } from "./reporting/totals";
import { readControlKey, readPassKeys } from "./secrets";
import { Mode } from "./settings/mode";
import { Settings } from "./settings/settings";
import { parseJson } from "./text/parse-json";
import { Verdict } from "./verdict";

const ECHO_PATH = "/.surgegate/echo";
const MAX_SHARE_BYTES: u32 = 4096;

/** What happened to a request: it was refused, or it was forwarded as one of five classes. */
export enum Outcome {
  Refused,
  Core,
  Open,
  Other,
  Checkout,
  Browse,
}

/** One filter config in one VM. A VM holds several while a pushed config replaces an older one. */
export class Plugin {
  missedTicks: i32 = 0;
  readonly totals: Totals;
  /** The `nameIndex` of the request that `onRequest` saw last. */
  lastRoute: i32 = 0;
  private readonly stats: Stats = new Stats();
  private readonly classifier: Classifier;
  private readonly limits: CurrentLimits;
  private readonly verifier: Verifier;
  private readonly gate: Gate;
  private reporter: Reporter | null = null;
  /** The wall clock minus the monotonic one. Reading it on each tick saves requests a host call. */
  private wallClockAheadMs: f64 = 0;

  constructor(
    readonly settings: Settings,
    nowMs: f64,
  ) {
    const needsKeys = !settings.isLogger && settings.rooms.size > 0;
    const verifier = new Verifier(needsKeys ? readPassKeys() : []);
    const totals = new Totals(settings.scope, settings.routeNames);
    const limits = new CurrentLimits(settings, nowMs);
    this.verifier = verifier;
    this.totals = totals;
    this.limits = limits;
    this.classifier = new Classifier(settings.routes, settings.originHost);
    this.gate = new Gate(settings, limits, verifier, totals);

    const admitter = settings.admitter;
    const controlKey = admitter === null ? "" : readControlKey();
    if (admitter !== null && controlKey !== "") {
      this.reporter = new Reporter(settings, admitter, controlKey, verifier.keys);
    }
    this.refresh(nowMs);
  }

  onRequest(nowMs: f64): Outcome {
    const request = readRequest();
    const route = this.classifier.classify(request);
    this.lastRoute = route.nameIndex;
    if (route.routeClass === RouteClass.Core) return Outcome.Core;
    if (route.routeClass === RouteClass.Open) return Outcome.Open;
    if (route.routeClass === RouteClass.Other) return Outcome.Other;
    // The forwarding filter, which comes next, answers this path itself.
    if (request.target === ECHO_PATH) return Outcome.Open;

    const mode = this.limits.mode;
    if (mode !== Mode.Off) {
      const decision = this.gate.decide(request, route, nowMs, nowMs + this.wallClockAheadMs);
      this.stats.count(decision.verdict, mode === Mode.Shadow);
      if (decision.verdict !== Verdict.Allowed && mode === Mode.Enforce) {
        refuse(decision);
        return Outcome.Refused;
      }
    }
    return route.routeClass === RouteClass.Checkout ? Outcome.Checkout : Outcome.Browse;
  }

  /**
   * Times a core request. Core routes bypass the filter, so this module is also loaded as an access
   * logger in a separate VM. That runs after a request has ended, and so cannot make it fail.
   */
  onAccessLog(): void {
    const route = this.classifier.classify(readRequest());
    if (route.routeClass !== RouteClass.Core) return;
    if (sampleEndedRequest(this.totals, route.nameIndex, mayStillBeUploading()))
      this.totals.addForwarded(route.nameIndex, Total.ForwardedCore);
  }

  /** When several plugins have one scope, only the newest sets the gauges and sends reports. */
  onTick(nowMs: f64, isNewest: bool): void {
    this.flush();
    this.classifier.budget.refill();
    if (this.settings.isLogger) return;
    this.refresh(nowMs);
    if (!isNewest) return;
    this.stats.setGauges(this.limits, this.verifier.keys.length);
    const reporter = this.reporter;
    if (reporter === null || !reporter.tryScheduleReport(nowMs)) return;
    if (!reporter.send(this.totals, nowMs)) this.stats.reportsFailed.pending++;
  }

  onReportAnswered(bodySize: u32, nowMs: f64): void {
    const isOk =
      readResponse(host.HeaderMap.CallResponse).status === 200 && bodySize <= MAX_SHARE_BYTES;
    const body = isOk ? host.readBuffer(host.HostBuffer.CallResponseBody, bodySize) : "";
    if (this.limits.accept(parseJson(body), nowMs)) this.stats.reportsAnswered.pending++;
    else this.stats.reportsFailed.pending++;
  }

  flush(): void {
    this.totals.flush();
    this.stats.flush();
  }

  private refresh(nowMs: f64): void {
    this.limits.refresh(nowMs);
    this.wallClockAheadMs = host.wallClockMs() - nowMs;
  }
}
