import { monotonicMs } from "./host/host";
import { Outcome, Plugin } from "./plugin";
import { sampleEndedRequest } from "./reporting/timing";
import { Total } from "./reporting/totals";

/**
 * One request. It counts as forwarded only once its upload is complete. Otherwise the admitter
 * would see a slow upload as a forwarded request with no response, which means a hanging backend.
 */
export class Stream {
  private outcome: Outcome = Outcome.Refused;
  private route: i32 = 0;
  private isUploading: bool = true;

  constructor(private readonly plugin: Plugin) {}

  /** Whether the request goes on to the backend. */
  onHeaders(isLast: bool): bool {
    this.outcome = this.plugin.onRequest(monotonicMs());
    this.route = this.plugin.lastRoute;
    if (isLast) this.onUploaded();
    return this.outcome !== Outcome.Refused;
  }

  onUploaded(): void {
    if (this.isUploading && this.shouldTime())
      this.plugin.totals.addForwarded(this.route, this.forwardedTotal());
    this.isUploading = false;
  }

  onEnd(): void {
    if (!this.shouldTime()) return;
    if (sampleEndedRequest(this.plugin.totals, this.route, this.isUploading)) this.onUploaded();
  }

  /**
   * A refusal is not timed, as it would make the backend look fast. The access logger times core
   * requests, and open requests are never timed.
   */
  private shouldTime(): bool {
    const outcome = this.outcome;
    return outcome !== Outcome.Refused && outcome !== Outcome.Core && outcome !== Outcome.Open;
  }

  private forwardedTotal(): Total {
    if (this.outcome === Outcome.Other) return Total.ForwardedCore;
    return this.outcome === Outcome.Checkout ? Total.ForwardedCheckout : Total.ForwardedBrowse;
  }
}
