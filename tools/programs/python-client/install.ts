import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { packageFile } from "../../../service/package-file.ts";
import { cachedFolder } from "../find.ts";

const REQUIREMENTS = packageFile("tools/programs/python-client/requirements.txt");

/** The `bin` folder of a Python that has openapi-python-client and HTTPX, fetched on first use. */
export async function pythonWithClientGenerator(): Promise<string> {
  const version = hash("sha256", await readFile(REQUIREMENTS)).slice(0, 12);
  const folder = await cachedFolder(`openapi-python-client-${version}`, async (draft) => {
    console.error("Fetching openapi-python-client from PyPI.");
    await execa`python3 -m venv ${draft}`;
    await execa`${join(draft, "bin/python")} -m pip install --quiet --disable-pip-version-check --requirement ${REQUIREMENTS}`;
  });
  return join(folder, "bin");
}
