// What the ledger and the audit desk both record about a restore from a backup. The "gap" is
// everything that happened after the backup was made, which the restored data lacks.

export type RestoreCause =
  /** `surgegate restore` put the data in place. */
  | "restore_command"
  /**
   * An operator ran `surgegate gap declare`, perhaps after the restored data was already in use.
   */
  | "declared"
  /** The database file was replaced by a copy: see service/copied-database.ts. */
  | "copied_file"
  /** Redis knows of bookings that the books lack. */
  | "redis_ahead";

export interface RestoreDeclaration {
  cause: RestoreCause;
  by: string;
  /** When the backup was made, if that is known. */
  backupAt?: string;
}

/** Who confirmed the figures that close a gap, and the reason that they gave. */
export interface GapApproval {
  by: string;
  reason: string;
}
