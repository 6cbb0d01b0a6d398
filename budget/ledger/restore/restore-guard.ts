// Tells a running ledger which campaigns are on hold after a restore, and closes the gaps that it
// can.
import { createLinkIds, LedgerScripts, type RedisLink } from "../../store/index.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import type { ServiceContext } from "../../../service/service.ts";
import { allCampaigns } from "../books/campaign-accounts.ts";
import type { SqlStore } from "../books/transaction.ts";
import { freeze, tryToCloseGap } from "./close-gap.ts";
import {
  type BooksRestore,
  changeOpenRestore,
  declareRestore,
  gapOf,
  openRestore,
} from "./restores.ts";

export class RestoreGuard {
  readonly #context: Pick<ServiceContext, "loaded" | "log">;
  readonly #store: SqlStore;
  readonly #newLinkId = createLinkIds();
  #restore: BooksRestore | undefined;
  #readsBegun = 0;
  #latestRead = 0;
  /**
   * Identifies the last attempt to close the gaps. Reading Redis may take minutes, so it is
   * repeated only for a new restore, statement or list of campaigns.
   */
  #lastAttempt: string | undefined;

  constructor(context: Pick<ServiceContext, "loaded" | "log">, store: SqlStore) {
    this.#context = context;
    this.#store = store;
  }

  get isOpen(): boolean {
    return this.#restore !== undefined;
  }

  /** True once the ledger has done what it can by itself, and a gap is still open. */
  get needsOperator(): boolean {
    const restore = this.#restore;
    const gaps = restore?.statement === undefined ? Object.values(restore?.campaigns ?? {}) : [];
    return this.#lastAttempt !== undefined && gaps.some(({ needs }) => needs !== undefined);
  }

  holds(campaign: string): boolean {
    return this.#restore !== undefined && gapOf(this.#restore, campaign).closed === undefined;
  }

  /** An error for the log, which says why the campaign is on hold. */
  holdError(campaign: string): SurgegateError {
    const needs = this.#restore && gapOf(this.#restore, campaign).needs;
    const next = needs ? `${needs}. Run "surgegate gap"` : "the ledger is asking Redis";
    const message = `the books were restored, and ${campaign} grants nothing until its gap is accounted for: ${next}`;
    return new SurgegateError("gap_open", message);
  }

  async refresh(): Promise<void> {
    // Two jobs call this. A read that started earlier but ends later must not overwrite a newer
    // one.
    const read = ++this.#readsBegun;
    const restore = await openRestore(this.#store.db);
    if (read < this.#latestRead) return;
    [this.#latestRead, this.#restore] = [read, restore];
  }

  /** Declares a restore because Redis knows of bookings that the books lack. */
  async declareRedisAhead(): Promise<void> {
    await declareRestore(this.#store, { cause: "redis_ahead", by: "ledger" });
    await this.refresh();
  }

  async closeGaps(redis: RedisLink): Promise<void> {
    const restore = this.#restore;
    if (restore === undefined) return;
    const { loaded, log } = this.#context;
    const configured = new Map(Object.entries(loaded().config.campaigns));
    const booked = (await allCampaigns(this.#store.db)).map(({ name }) => name);
    const names = [...new Set([...configured.keys(), ...booked])];
    const attempt = JSON.stringify([restore.number, restore.statement?.atMs, names]);
    if (attempt === this.#lastAttempt) return;

    const held = names.filter((name) => this.holds(name));
    const scriptsOf = (name: string): LedgerScripts =>
      new LedgerScripts(redis, name, this.#newLinkId);
    // All campaigns are frozen first. Reading one may take minutes, and the others must not grant
    // meanwhile.
    for (const name of held) await freeze(this.#store, restore, scriptsOf(name));
    for (const name of held) {
      const campaign = { name, rules: configured.get(name), scripts: scriptsOf(name) };
      await tryToCloseGap(this.#store, restore, campaign);
    }
    const closed = await changeOpenRestore(this.#store, async (open, { nowMs }) => {
      if (names.some((name) => gapOf(open, name).closed === undefined)) return undefined;
      return Object.assign(open, { closedAtMs: nowMs });
    });
    if (closed !== undefined) log.warn({ restore: closed }, "the restore's gap is accounted for");
    await this.refresh();
    this.#lastAttempt = attempt;
  }
}
