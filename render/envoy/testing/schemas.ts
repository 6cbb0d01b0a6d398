// Istio's and Envoy Gateway's own resource definitions, taken from their Go modules.
import { cp, glob, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Ajv } from "ajv";
import { execa } from "execa";
import { parseAllDocuments } from "yaml";
import { condaProgram } from "../../../tools/programs/conda.ts";
import { cachedFolder, onPath } from "../../../tools/programs/find.ts";

const MODULES = [
  {
    module: "istio.io/api@v1.32.0",
    sum: "h1:37mJvg9I0biYZAEQF+MATs4FNeCpXEIVO3LFpVb6iNM=",
    definitions: "kubernetes",
  },
  {
    module: "github.com/envoyproxy/gateway@v1.9.0",
    sum: "h1:PaOpud15v3kDCl3L5yc1TdYzggCMpRm1yRjNKmLkzHA=",
    definitions: "charts/gateway-helm/charts/crds/crds/generated",
  },
];

function definitionsFolder({ module, sum, definitions }) {
  return cachedFolder(module.replace(/\W/g, "-"), async (folder) => {
    console.error(`Fetching the resource definitions in the Go module ${module}.`);
    const go = onPath("go") ?? (await condaProgram("go-nocgo=1.26", "go"));
    const env = { GOMODCACHE: join(folder, "modules"), GOFLAGS: "-modcacherw" };
    const { stdout } = await execa({ cwd: folder, env })`${go} mod download -json ${module}`;
    const { Dir, Sum } = JSON.parse(stdout);
    if (Sum !== sum) throw new Error(`${module} does not have the expected checksum`);
    await cp(join(Dir, definitions), folder, { recursive: true });
    await rm(env.GOMODCACHE, { recursive: true });
  });
}

/** Kubernetes drops a field that the schema does not name. Here that is an error. */
function closed(schema) {
  const { properties, items } = schema;
  if (items) return { ...schema, items: closed(items) };
  if (!properties || schema["x-kubernetes-preserve-unknown-fields"]) return schema;
  const entries = Object.entries(properties).map(([name, field]) => [name, closed(field)]);
  return { ...schema, properties: Object.fromEntries(entries), additionalProperties: false };
}

/** Returns a function that lists what is wrong with a resource. */
export async function loadValidator() {
  const definitions = [];
  for (const source of MODULES) {
    const folder = await definitionsFolder(source);
    for await (const file of glob(join(folder, "*{gen,envoypatchpolicies,envoyproxies}.yaml"))) {
      definitions.push(...parseAllDocuments(await readFile(file, "utf8")).map((it) => it.toJS()));
    }
  }
  const ajv = new Ajv({
    strict: false,
    allErrors: true,
    validateFormats: false,
    unicodeRegExp: false,
  });
  return ({ apiVersion, kind, metadata: _metadata, ...resource }) => {
    const [group, version] = apiVersion.split("/");
    const { spec } = definitions.find(
      (it) => it?.spec.group === group && it.spec.names.kind === kind,
    );
    const { schema } = spec.versions.find(({ name, served }) => served && name === version);
    return ajv.validate(closed(schema.openAPIV3Schema), resource) ? [] : ajv.errors;
  };
}
