// The real tools that read these files, pinned. None of them needs an engine or a cluster.
import { join } from "node:path";
import { execa } from "execa";
import { condaProgram } from "../../tools/programs/conda.ts";
import { cachedFolder } from "../../tools/programs/find.ts";

const SCHEMAS_VERSION = "1.37.0";

export async function helm(args, options = {}) {
  const file = await condaProgram("kubernetes-helm=4.2.0", "helm");
  return execa(file, args, { env: { KUBECONFIG: "/dev/null" }, ...options });
}

export async function compose(args, options = {}) {
  const file = await condaProgram("docker-compose=5.5.1", "docker-compose");
  return execa(file, args, { extendEnv: false, ...options });
}

/** Checks manifests against Kubernetes' published schemas. An unknown field is an error. */
export async function validateForKubernetes(manifests, version) {
  const folder = await cachedFolder(`kubernetes-validate-${SCHEMAS_VERSION}`, async (draft) => {
    console.error(`Fetching kubernetes-validate ${SCHEMAS_VERSION} from PyPI.`);
    const pip = execa({ env: { PIP_DISABLE_PIP_VERSION_CHECK: "1" } });
    await pip`python3 -m pip install --target ${draft} kubernetes-validate==${SCHEMAS_VERSION}`;
  });
  const python = execa({ env: { PYTHONPATH: folder }, input: manifests, reject: false });
  return python`python3 ${join(folder, "bin/kubernetes-validate")} --strict -k ${version} -`;
}
