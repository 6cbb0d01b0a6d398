// What the books and the desk both record of a restore. Its gap is whatever happened after the backup
// was made, which the restored data does not know.

export type RestoreCause =
  /** `surgegate restore` put the data in place. */
  | "restore_command"
  /** An operator said so, perhaps after the restored data had already been in use. */
  | "declared"
  /** The file is not the one that was here before. */
  | "copied_file"
  /** Redis knows of bookings that the books lack. */
  | "redis_ahead";

export interface RestoreDeclaration {
  cause: RestoreCause;
  by: string;
  /** When the backup was made, if that is known. */
  backupAt?: string;
}

/** Who vouches for the figures that close a gap, and why. */
export interface GapApproval {
  by: string;
  reason: string;
}
