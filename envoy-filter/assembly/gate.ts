import { Request } from "./host/messages";
import { CurrentLimits } from "./limits/current-limits";
import { PassBuckets } from "./limits/pass-buckets";
import { SharedBuckets } from "./limits/shared-buckets";
import { findPass } from "./pass/find-pass";
import { NetworkCheck } from "./pass/network";
import { Pass } from "./pass/pass";
import { Verifier } from "./pass/verifier";
import { Classification } from "./paths/classify";
import { RouteClass } from "./paths/route";
import { Total, Totals } from "./reporting/totals";
import { Mode } from "./settings/mode";
import { Settings } from "./settings/settings";
import { ALLOWED, Decision, Verdict } from "./verdict";

/** Decides on a gated request by checking its pass, the pass's bucket and the shared buckets. */
export class Gate {
  private readonly sharedBuckets: SharedBuckets;
  private readonly passBuckets: PassBuckets;
  private readonly networkCheck: NetworkCheck;

  constructor(
    settings: Settings,
    private readonly limits: CurrentLimits,
    private readonly verifier: Verifier,
    private readonly totals: Totals,
  ) {
    this.sharedBuckets = new SharedBuckets(settings.scope, limits, settings.hasCheckout());
    this.passBuckets = new PassBuckets(settings.scope, limits);
    this.networkCheck = new NetworkCheck(verifier.keys);
  }

  decide(request: Request, route: Classification, nowMs: f64, wallClockMs: f64): Decision {
    if (route.routeClass === RouteClass.Ambiguous) return this.withoutPass(Verdict.AmbiguousPath);
    const isCheckout = route.routeClass === RouteClass.Checkout;
    const room = route.room;
    if (room === null) return this.takeShared(isCheckout, nowMs);

    const graceMs = isCheckout ? room.checkoutGraceMs : 0;
    const pass = findPass(request, room, this.verifier, wallClockMs - graceMs);
    if (pass === null) return this.withoutPass(Verdict.WithoutPass);
    if (this.limits.mode === Mode.Enforce) {
      this.networkCheck.requireNetworkOf(pass, request.networkHeader);
    }

    const decision = this.takePassAndShared(pass, isCheckout, nowMs);
    if (decision.verdict === Verdict.OverPassLimit) {
      this.totals.add(Total.OverPassLimit);
    } else {
      const passAgeSeconds = wallClockMs / 1000 - pass.issuedAtSeconds;
      this.totals.addDemand(route.nameIndex, isCheckout, passAgeSeconds);
    }
    return decision;
  }

  /**
   * Checks the pass's bucket first and charges it last. So a pass over its limit uses no shared
   * token, and a request that is shed costs its pass nothing.
   */
  private takePassAndShared(pass: Pass, isCheckout: bool, nowMs: f64): Decision {
    let waitMs = this.passBuckets.peek(pass.id, nowMs);
    if (waitMs > 0) return new Decision(Verdict.OverPassLimit, waitMs);
    const shared = this.takeShared(isCheckout, nowMs);
    if (shared.verdict !== Verdict.Allowed) return shared;
    waitMs = this.passBuckets.take(nowMs);
    return waitMs > 0 ? new Decision(Verdict.OverPassLimit, waitMs) : ALLOWED;
  }

  private takeShared(isCheckout: bool, nowMs: f64): Decision {
    const decision = this.sharedBuckets.take(isCheckout, nowMs);
    if (decision.verdict !== Verdict.Allowed) {
      this.totals.add(isCheckout ? Total.ShedCheckout : Total.ShedBrowse);
    }
    return decision;
  }

  private withoutPass(verdict: Verdict): Decision {
    this.totals.add(Total.WithoutPass);
    return new Decision(verdict);
  }
}
