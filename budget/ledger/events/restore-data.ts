// Grant and refund events carry what a restore needs to rebuild a reward exactly: the purchase, its
// identifiers, its lottery draw and the amount refunded. Consumers of events must not see a card hash
// or a device id, so the data is encrypted. The key is derived from the books' random id, which only
// the database, its backups and Redis hold, and each of those holds the identifiers already.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync } from "node:crypto";
import { decodeRecord, encodeRecord, type RewardRecord } from "../../rules/record.ts";
import { readRewards } from "../books/reward-batch.ts";
import type { Database } from "../database/tables.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface Event {
  type: string;
  event_id: string;
  campaign_id?: string | undefined;
  transaction_sn?: string | undefined;
  refund_id?: unknown;
  restore_data?: string | undefined;
}

/** The ciphertext is base64url of the nonce, the tag and the data, and is bound to its event's id. */
export class RestoreDataCipher {
  readonly #key: Buffer;
  readonly #nonceKey: Buffer;

  constructor(booksId: string) {
    const keys = Buffer.from(hkdfSync("sha256", booksId, "", "restore_data 1", 64));
    this.#key = keys.subarray(0, 32);
    this.#nonceKey = keys.subarray(32);
  }

  encrypt(eventId: string, text: string): string {
    // The nonce is a keyed hash of the input, so that an event is identical at every delivery.
    const digest = createHmac("sha256", this.#nonceKey).update(eventId).update(text).digest();
    const nonce = digest.subarray(0, NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(Buffer.from(eventId));
    const data = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), data]).toString("base64url");
  }

  decrypt(eventId: string, ciphertext: string): string {
    const bytes = Buffer.from(ciphertext, "base64url");
    const dataStart = NONCE_BYTES + TAG_BYTES;
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(eventId)).setAuthTag(bytes.subarray(NONCE_BYTES, dataStart));
      const text = decipher.update(bytes.subarray(dataStart));
      return Buffer.concat([text, decipher.final()]).toString();
    } catch (cause) {
      throw new Error("restore_data was changed or cut short", { cause });
    }
  }
}

/** The record as it was granted, or the event's refund. A forfeit needs neither. */
function restoreDataOf(event: Event, record: RewardRecord): string | undefined {
  if (event.type === "RewardGrantedEvent") {
    return encodeRecord({ ...record, refunds: [], forfeit: undefined });
  }
  const refund = record.refunds.find(({ refundId }) => refundId === event.refund_id);
  return refund && JSON.stringify(refund);
}

/**
 * Sets `restore_data` on the events that need it. It is read from the rewards' records, in which a
 * grant or a refund never changes once it is booked, so booking does no extra work for it.
 */
export async function addRestoreData(
  db: Database,
  booksId: string,
  events: Event[],
): Promise<void> {
  const cipher = new RestoreDataCipher(booksId);
  const wanted = events.filter(({ type }) =>
    ["RewardGrantedEvent", "RewardReversedEvent"].includes(type),
  );
  for (const [campaign, ofCampaign] of Map.groupBy(wanted, (event) => event.campaign_id ?? "")) {
    const byId = Map.groupBy(ofCampaign, (event) => event.transaction_sn ?? "");
    for (const row of await readRewards(db, campaign, [...byId.keys()])) {
      const record = decodeRecord(row.transaction_sn, row.record);
      for (const event of byId.get(row.transaction_sn) ?? []) {
        const text = restoreDataOf(event, record);
        if (text !== undefined) event.restore_data = cipher.encrypt(event.event_id, text);
      }
    }
  }
}
