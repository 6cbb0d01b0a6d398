import { join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import { FolderLake } from "../lake/folder.ts";
import { checkLakeMatchesDesk } from "./lake-objects.ts";
import { openContext, type RunOptions } from "./context.ts";

/** Encrypts every file of the lake with the first lake key, and says how many there are. */
export async function rekeyLake(options: Omit<RunOptions, "dryRun">): Promise<number> {
  await using cleanUp = new AsyncDisposableStack();
  const place = await openContext(options, cleanUp);
  if (!(place.lake instanceof FolderLake)) {
    throw new SurgegateError(
      "bad_config",
      "objects in S3 are never rewritten. If SURGEGATE_LAKE_KEY encrypted any, keep the old key in it",
    );
  }
  // With the wrong --data, this would find nothing to do, and the old key would be thrown away.
  await checkLakeMatchesDesk(place);
  const count = await place.lake.rekey(join(place.scratch, "plain"));
  if (count > 0) return count;
  throw new SurgegateError("no_lake", `${place.lake.location} holds no files; check --data`);
}
