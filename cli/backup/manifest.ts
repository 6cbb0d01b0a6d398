// The first entry of a backup, which says what the others are.
import { z } from "zod";

export const MANIFEST_ENTRY = "surgegate-backup.json";
export const BACKUP_FORMAT = 1;

/** A relative path that cannot escape the folder that it is joined to. */
const innerPath = z
  .string()
  .refine((path) =>
    path.split("/").every((part) => /^[^\\\0]+$/.test(part) && !/^\.\.?$/.test(part)),
  );

export const manifestSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  createdAt: z.iso.datetime(),
  /** The names of all the other entries. */
  entries: z.array(innerPath),
  /** The entries of the config, and of the overlay if there was one. */
  config: innerPath,
  overlay: innerPath.optional(),
  /** Files that the config names inside its own folder, by their paths from there. */
  namedFiles: z.array(innerPath),
});

export type Manifest = z.output<typeof manifestSchema>;

/** Entries under `data/` have the paths that they have in a data folder. */
export const ENTRIES = {
  books: "data/ledger.sqlite",
  desk: "data/reconcile/desk.sqlite",
  lake: "data/reconcile/lake",
  reports: "data/reconcile/reports",
  history: "data/admitter-history.sqlite",
  uncollected: "uncollected-payouts",
  config: "config",
} as const;

export const ADMITTER_FILES = ["admitter-state.json", "admitter-actions.jsonl"];
