import { join } from "node:path";
import { execa } from "execa";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { cachedFolder } from "./find.ts";

const VERSION = "4.3.0";

/** A Python that has PySpark, fetched on first use. Java 17 must be installed. */
export async function sparkPython(): Promise<string> {
  const folder = await cachedFolder(`pyspark-${VERSION}`, async (temporaryFolder) => {
    console.error(`Fetching pyspark ${VERSION} from PyPI (about 500 MB).`);
    try {
      await execa`python3 -m venv ${temporaryFolder}`;
      await execa`${join(temporaryFolder, "bin/python")} -m pip install --quiet pyspark==${VERSION}`;
    } catch (cause) {
      const message = `PySpark could not be fetched. Install python3 with venv and pip.\n${messageOf(cause)}`;
      throw new SurgegateError("program_missing", message, { cause });
    }
  });
  return join(folder, "bin/python");
}
