import { monotonicMs } from "./host/host";
import { Outcome, Plugin } from "./plugin";
import { sampleEndedRequest } from "./reporting/timing";
import { Total } from "./reporting/totals";

/**
 * One request. It counts as forwarded once its upload is complete: the admitter takes a forwarded
 * request that gives no latency sample for a backend that hangs.
 */
export class Stream {
  private outcome: Outcome = Outcome.Refused;
  private isUploading: bool = true;

  constructor(private readonly plugin: Plugin) {}

  /** Whether the request goes on to the backend. */
  onHeaders(isLast: bool): bool {
    this.outcome = this.plugin.onRequest(monotonicMs());
    if (isLast) this.onUploaded();
    return this.outcome !== Outcome.Refused;
  }

  onUploaded(): void {
    if (this.isUploading && this.shouldTime()) this.plugin.totals.add(this.forwardedTotal());
    this.isUploading = false;
  }

  onEnd(): void {
    if (!this.shouldTime()) return;
    if (sampleEndedRequest(this.plugin.totals, this.isUploading)) this.onUploaded();
  }

  /** A refusal would make the backend look fast, the access logger times core, and nobody times open. */
  private shouldTime(): bool {
    const outcome = this.outcome;
    return outcome !== Outcome.Refused && outcome !== Outcome.Core && outcome !== Outcome.Open;
  }

  private forwardedTotal(): Total {
    if (this.outcome === Outcome.Other) return Total.ForwardedCore;
    return this.outcome === Outcome.Checkout ? Total.ForwardedCheckout : Total.ForwardedBrowse;
  }
}
