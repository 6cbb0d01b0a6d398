// Mirrors `filterReportSchema` in contracts/messages/filter.ts.
import { call, randomNumber, wallClockMs } from "../host/host";
import { SharedRecord } from "../host/shared-record";
import { PassKey } from "../pass/keys";
import { Admitter, Settings } from "../settings/settings";
import { Totals } from "./totals";

const PERIOD_MS: f64 = 1000;

/** Shorter than the period, so that responses cannot arrive out of order. */
const TIMEOUT_MS = 900;

enum Field {
  Instance,
  StartedAtMs,
  NextReportAtMs,
  Count,
}

export class Reporter {
  private readonly schedule: SharedRecord;
  private readonly fingerprints: string;

  constructor(
    private readonly settings: Settings,
    private readonly admitter: Admitter,
    private readonly controlKey: string,
    keys: PassKey[],
  ) {
    this.schedule = new SharedRecord(settings.scope, "schedule", Field.Count);
    this.fingerprints = keys
      .map<string>((key: PassKey): string => `"${key.fingerprint()}"`)
      .join(",");
  }

  /**
   * Returns true for the first VM to call it in each period, which then sends the report. There is
   * no fixed leader, so reports continue if any VM dies.
   */
  tryScheduleReport(nowMs: f64): bool {
    const schedule = this.schedule;
    if (!schedule.read()) {
      schedule.set(Field.Instance, randomNumber());
      schedule.set(Field.StartedAtMs, nowMs);
    }
    const dueAtMs = schedule.get(Field.NextReportAtMs);
    if (nowMs < dueAtMs) return false;
    const isOnTime = nowMs - dueAtMs < PERIOD_MS / 2;
    schedule.set(Field.NextReportAtMs, (isOnTime ? dueAtMs : nowMs) + PERIOD_MS);
    return schedule.write();
  }

  /** False when the call could not start. */
  send(totals: Totals, nowMs: f64): bool {
    const report = `{
      "instance": "${u64(this.schedule.get(Field.Instance)).toString(16)}",
      "uptimeMs": ${i64(nowMs - this.schedule.get(Field.StartedAtMs))},
      "nowMs": ${i64(wallClockMs())},
      "configVersion": "${this.settings.configVersion}",
      "keyFingerprints": [${this.fingerprints}],
      "totals": ${totals.toJson()},
      "routes": ${totals.routesToJson()}
    }`;
    // prettier-ignore
    const headers = [
      ":method", "POST",
      ":path", this.admitter.path,
      ":authority", this.admitter.authority,
      "authorization", `Bearer ${this.controlKey}`,
      "content-type", "application/json",
    ];
    return call(this.admitter.cluster, headers, report, TIMEOUT_MS);
  }
}
