import { globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { parse, parseAllDocuments, stringify } from "yaml";
import { packageFile } from "../../service/package-file.ts";
import { scratchFolder, tokens } from "../../test/support/fixtures.ts";
import { send } from "../../test/support/http.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { allSecrets, startMachine } from "../testing/containers.ts";
import { expectRewardToReachWallet } from "../testing/purchase.ts";
import { helm, validateForKubernetes } from "../testing/tools.ts";

const chart = packageFile("deploy/helm/surgegate");
const read = (path) => readFileSync(packageFile(path), "utf8");
const scratch = scratchFolder();
afterAll(scratch.remove);

const config = `# Reaches the pods as it was written: {{ .Values }}
admitter: { url: "http://surgegate-admitter.default:8080" }
sidecar: { url: "http://surgegate-sidecar.default:8081" }
ledger: { url: "http://surgegate-ledger.default:8082" }
redis: { url: "redis://redis:6379" }
campaigns:
  giveaway: { currency: JPY, budget: 10_000_000_000, cashback: 20%, maxPerPayment: 10_000 }
reconcile:
  url: http://surgegate-reconcile.default:8083
  at: never
  timeZone: Europe/London
  sources:
    payments:
      side: platform
      format: csv
      files: payments-*.csv
      columns: { transactionSn: id, merchantId: merchant, amount: amount, paidAt: time }
`;

const least = { config, image: { repository: "surgegate" } };
const most = {
  ...least,
  image: { repository: "surgegate", tag: "1", perService: true, pullSecrets: [{ name: "pull" }] },
  reconcile: {
    enabled: true,
    env: [{ name: "AWS_EC2_METADATA_DISABLED", value: "true" }],
    volumes: [{ name: "bank", persistentVolumeClaim: { claimName: "bank" } }],
    volumeMounts: [{ name: "bank", mountPath: "/bank" }],
  },
  volumes: { books: { storageClass: "fast" }, admitter: { existingClaim: "ours" } },
  disruptionBudget: { holdSingletons: true },
  monitoring: {
    serviceMonitor: true,
    rules: read("deploy/monitoring/alerts.yaml"),
    labels: { release: "prometheus" },
  },
  serviceAccountName: "surgegate",
  podAnnotations: { team: "payments" },
  nodeSelector: { pool: "payments" },
  tolerations: [{ key: "payments", operator: "Exists" }],
};

const edgeConfig = `${config}edge:
  url: https://shop.example
  origin: http://envoy:10000
  selfHosted: { url: "http://surgegate-edge.default:8787", trustedProxies: [private] }
routes: [{ path: /sale/*, class: browse, room: sale }]
rooms: { sale: { page: { logo: logo.svg } } }
`;
const withEdge = {
  ...least,
  config: edgeConfig,
  image: most.image,
  edge: { enabled: true },
  configFiles: [{ configMap: { name: "waiting-page" } }],
};
const withTls = {
  ...withEdge,
  reconcile: { enabled: true },
  tls: {
    redis: { caSecret: "redis-ca" },
    database: { caSecret: "sql", clientSecret: "sql" },
    extraCaSecret: "company",
  },
};

function template(values, options) {
  const args = ["template", "surgegate", chart, "--values", "-"];
  return helm(args, { input: stringify(values), ...options });
}

async function resourcesOf(values) {
  const documents = parseAllDocuments((await template(values)).stdout);
  return documents.map((document) => document.toJS()).filter((it) => it !== null);
}

const ofKind = (resources, kind) => resources.filter((it) => it.kind === kind);
const namesOf = (resources, kind) => ofKind(resources, kind).map((it) => it.metadata.name);

/** Pod specs, by the name of their container. */
function podsOf(resources) {
  const templates = resources.map(({ spec }) => (spec?.jobTemplate?.spec ?? spec)?.template);
  const pods = templates.filter(Boolean).map(({ spec }) => [spec.containers[0].name, spec]);
  return Object.fromEntries(pods);
}

function containerOf({ containers: [{ name, image, args, env, volumeMounts }], volumes }) {
  const values = env.map((it) => [it.name, it.value ?? allSecrets[it.valueFrom.secretKeyRef.key]]);
  const mounts = volumeMounts.map((mount) => {
    const { projected, persistentVolumeClaim } = volumes.find((it) => it.name === mount.name);
    const shared = projected ? mount.name : persistentVolumeClaim?.claimName;
    return [mount.mountPath, shared ?? `${name}-${mount.name}`];
  });
  const [, target] = image.split("-");
  return {
    name,
    target,
    args,
    env: Object.fromEntries(values),
    mounts: Object.fromEntries(mounts),
  };
}

/** For each variable that names a mounted secret file, the Secret and the key that fill the file. */
function secretFilesOf({ containers: [{ env, volumeMounts }], volumes }) {
  const { mountPath } = volumeMounts.find(({ name }) => name === "secrets");
  const { sources } = volumes.find(({ name }) => name === "secrets").projected;
  const files = sources.flatMap(({ secret }) =>
    secret.items.map(({ key, path }) => [
      env.find(({ value }) => value === `${mountPath}/${path}`).name,
      `${secret.name}/${key}`,
    ]),
  );
  return Object.fromEntries(files);
}

async function startCluster(resources) {
  const configText = ofKind(resources, "ConfigMap")[0].data["surgegate.yaml"];
  const machine = await startMachine(configText, { 10_000: await freePort() });
  const tokensFile = join(machine.volume("secrets"), "SURGEGATE_TOKENS_FILE");
  writeFileSync(tokensFile, allSecrets.SURGEGATE_TOKENS);
  return machine;
}

async function servePod(machine, pod) {
  const { ports, startupProbe, livenessProbe, readinessProbe } = pod.containers[0];
  const port = ports[0].containerPort;
  await machine.serve(containerOf(pod), { port, path: startupProbe.httpGet.path });
  for (const { httpGet } of [livenessProbe, readinessProbe]) {
    expect((await send(machine.urlOf(port), httpGet.path)).status).toBe(200);
  }
}

describe("the Helm chart", () => {
  it.for([
    ["the fewest values", least, "1.27"],
    ["every option", most, "1.37"],
    ["an edge and certificates", withTls, "1.27"],
  ])("lints with %s, and fits Kubernetes' schemas", async ([, values, version]) => {
    const file = join(scratch.path, "values.yaml");
    writeFileSync(file, stringify(values));
    await helm(["lint", "--strict", chart, "--values", file]);

    const builtIn = (await resourcesOf(values)).filter((it) => !it.apiVersion.includes("coreos"));
    const manifests = builtIn.map((it) => JSON.stringify(it)).join("\n---\n");
    const { stdout } = await validateForKubernetes(manifests, version);
    expect(stdout.split("\n")).toEqual(builtIn.map(() => expect.stringContaining(" passed for ")));
  });

  it("runs this version's image", () => {
    const { appVersion } = parse(read("deploy/helm/surgegate/Chart.yaml"));
    expect(appVersion).toBe(JSON.parse(read("package.json")).version);
  });

  it("runs the one image everywhere, unless each service is to have its own", async () => {
    const imagesOf = async (values) =>
      Object.values(podsOf(await resourcesOf(values))).map((pod) => pod.containers[0].image);
    const one = { ...least, image: { repository: "surgegate", tag: "1" } };
    expect(await imagesOf(one)).toEqual(Array(3).fill("surgegate:1"));
    expect(await imagesOf(most)).toEqual(
      ["admitter", "ledger", "reconcile", "sidecar", "reconcile"].map((it) => `surgegate:1-${it}`),
    );
  });

  it("gives the secrets of the config's webhooks to the admitter alone", async () => {
    const values = { ...least, config: `${config}alerts: { webhooks: [on-call] }` };
    const webhookSecrets = Object.values(podsOf(await resourcesOf(values))).map((pod) =>
      pod.containers[0].env.map(({ name }) => name).filter((name) => name.includes("WEBHOOK")),
    );
    const names = ["SURGEGATE_WEBHOOK_ON_CALL", "SURGEGATE_WEBHOOK_ON_CALL_KEY"];
    expect(webhookSecrets).toEqual([names, [], []]);
  });

  it("runs nothing as root, makes no Secret, and keeps its volumes", async () => {
    const resources = await resourcesOf({ ...least, reconcile: { enabled: true } });
    const pods = podsOf(resources);
    expect(Object.keys(pods)).toEqual(["admitter", "ledger", "reconcile", "sidecar", "nightly"]);
    for (const { securityContext, containers } of Object.values(pods)) {
      expect(securityContext).toMatchObject({ runAsNonRoot: true, runAsUser: 1000 });
      expect(containers[0].securityContext).toMatchObject({ readOnlyRootFilesystem: true });
    }
    expect(ofKind(resources, "Secret")).toEqual([]);
    const kept = { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } };
    expect(ofKind(resources, "PersistentVolumeClaim")).toMatchObject([kept, kept]);
  });

  it.for([
    ["admitter", "admitter"],
    ["sidecar", "budget/sidecar,budget/store"],
    ["ledger", "budget/ledger,budget/store"],
    ["reconcile", "reconcile,budget/ledger/database"],
  ])("gives the %s the secrets that its source reads, and no other", async ([part, folders]) => {
    const exclude = ["**/*.test.ts", "**/testing/**"];
    const files = globSync(`{service,${folders}}/**/*.ts`, { cwd: packageFile("."), exclude });
    const asked = /\.(?:keys?|optional)\("(SURGEGATE_\w+)"/g;
    const names = files.flatMap((file) => [...read(file).matchAll(asked)].map(([, name]) => name));

    const pod = podsOf(await resourcesOf(most))[part];
    const variables = pod.containers[0].env.filter((it) => it.valueFrom).map((it) => it.name);
    const inFiles = Object.keys(secretFilesOf(pod)).map((name) => name.replace(/_FILE$/, ""));
    const given = [...variables, ...inFiles];
    expect(new Set(given)).toEqual(new Set(names));
  });

  it("mounts the tokens in every pod, and a store's certificates in those that connect to it", async () => {
    const { edge, sidecar, ledger, nightly } = podsOf(await resourcesOf(withTls));
    const common = {
      SURGEGATE_TOKENS_FILE: "surgegate/SURGEGATE_TOKENS",
      NODE_EXTRA_CA_CERTS: "company/ca.crt",
    };
    const redis = { SURGEGATE_REDIS_TLS_CA_FILE: "redis-ca/ca.crt" };
    const database = {
      SURGEGATE_DATABASE_TLS_CA_FILE: "sql/ca.crt",
      SURGEGATE_DATABASE_TLS_CERT_FILE: "sql/tls.crt",
      SURGEGATE_DATABASE_TLS_KEY_FILE: "sql/tls.key",
    };
    expect([edge, sidecar, ledger, nightly].map(secretFilesOf)).toEqual([
      common,
      { ...common, ...redis },
      { ...common, ...redis, ...database },
      { ...common, ...database },
    ]);
  });

  it("runs one edge, whose metrics are not scraped on the visitors' port", async () => {
    const resources = await resourcesOf(withEdge);
    const [deployment, service] = ["Deployment", "Service"].map((kind) =>
      ofKind(resources, kind).find(({ metadata }) => metadata.name === "surgegate-edge"),
    );
    expect(deployment.spec).toMatchObject({ replicas: 1, strategy: { type: "Recreate" } });
    expect(service.spec.ports).toMatchObject([
      { name: "http", port: 8788 },
      { name: "http-visitors", port: 8787 },
    ]);
  });

  it("deploys a waiting room alone", async () => {
    const off = { enabled: false };
    const alone = 'admitter: { url: "http://surgegate-admitter:8080" }';
    const resources = await resourcesOf({ ...least, config: alone, sidecar: off, ledger: off });
    expect(namesOf(resources, "Deployment")).toEqual(["surgegate-admitter"]);
    expect(namesOf(resources, "PersistentVolumeClaim")).toEqual(["surgegate-admitter"]);
    expect(ofKind(resources, "PodDisruptionBudget")).toEqual([]);
  });

  it("gives the ledger no volume when the books are in MySQL", async () => {
    const ledger = { sqlite: false, replicas: 2 };
    const withMysql = `${config}database: { url: "mysql://ledger@mysql/books" }`;
    const resources = await resourcesOf({ ...least, config: withMysql, ledger });
    expect(namesOf(resources, "PersistentVolumeClaim")).toEqual(["surgegate-admitter"]);
    expect(podsOf(resources).ledger.affinity).toBeUndefined();
    expect(ofKind(resources, "Deployment")[1].spec.replicas).toBe(2);
  });

  it("lets a drain take one sidecar at a time, and holds the others only when asked", async () => {
    const mayLeave = async (values) =>
      ofKind(await resourcesOf(values), "PodDisruptionBudget").map(
        ({ metadata, spec }) => `${metadata.name} ${spec.maxUnavailable}`,
      );
    expect(await mayLeave(least)).toEqual(["surgegate-sidecar 1"]);
    expect(await mayLeave(most)).toEqual([
      "surgegate-admitter 0",
      "surgegate-sidecar 1",
      "surgegate-ledger 0",
    ]);
  });

  it("changes no pod when the config changes, since services reload it", async () => {
    const raised = { ...most, config: config.replace("10_000_000_000", "20_000_000_000") };
    const [before, after] = [await resourcesOf(most), await resourcesOf(raised)];
    expect(ofKind(after, "Deployment")).toEqual(ofKind(before, "Deployment"));
    expect(ofKind(after, "ConfigMap")[0].data["surgegate.yaml"]).toBe(raised.config);
  });

  it("hands the Prometheus Operator the alerts, and a monitor of every Service", async () => {
    const resources = await resourcesOf(most);
    expect(ofKind(resources, "PrometheusRule")[0].spec).toEqual(parse(most.monitoring.rules));
    const { selector, endpoints } = ofKind(resources, "ServiceMonitor")[0].spec;
    const credentials = { name: expect.any(String), key: "SURGEGATE_METRICS_TOKEN" };
    expect(endpoints[0].authorization).toEqual({ credentials });
    const monitored = {
      metadata: { labels: selector.matchLabels },
      spec: { ports: [{ name: endpoints[0].port }] },
    };
    expect(ofKind(resources, "Service")).toMatchObject(Array(4).fill(monitored));
  });

  it.for([
    [{ config: "" }, "--set-file config=surgegate.yaml"],
    [{ config: "routes: [" }, "run surgegate validate"],
    [{ image: {} }, "set image.repository"],
    [{ config: "mode: shadow" }, 'ledger: { url: "http://surgegate-ledger.default:8082" }'],
    [{ config: "mode: shadow" }, "need redis"],
    [{ ledger: { sqlite: false } }, "the books would be lost"],
    [{ reconcile: { enabled: true }, config: config.replace("never", "02:00") }, "at: never"],
    [{ ledger: { replicas: 2 } }, "more than one ledger needs database"],
    [{ edge: { enabled: true } }, 'selfHosted: { url: "http://surgegate-edge.default:8787"'],
    [{ ...withEdge, configFiles: [] }, "set configFiles"],
    [{ admitter: { replicas: 2 } }, "replicas"],
    [{ existingSecrets: "ours" }, "existingSecrets"],
  ])("refuses mistake %#, and says what to do", async ([mistake, advice]) => {
    const { failed, stderr } = await template({ ...least, ...mistake }, { reject: false });
    expect(failed).toBe(true);
    expect(stderr).toContain(advice);
  });

  it("runs, container by container, and the desk sees the nightly job's run", async () => {
    const resources = await resourcesOf(most);
    const machine = await startCluster(resources);
    const { nightly, ...services } = podsOf(resources);
    for (const pod of Object.values(services)) await servePod(machine, pod);
    await expectRewardToReachWallet(machine);

    expect(ofKind(resources, "CronJob")[0].spec.timeZone).toBe("Europe/London");
    await machine.run(containerOf(nightly));
    const { body: metrics } = await send(machine.urlOf(8083), "/metrics");
    expect(metrics).toMatch(/^surgegate_reconcile_last_success_timestamp_seconds [1-9]/m);
  });

  it("runs the edge with its logo, and status in a pod that has no logo", async () => {
    const resources = await resourcesOf(withEdge);
    const { edge, admitter } = podsOf(resources);
    expect(edge.volumes[0].projected.sources).toContainEqual(withEdge.configFiles[0]);
    const machine = await startCluster(resources);
    const logo = join(machine.volume("config"), "logo.svg");
    writeFileSync(logo, "<svg/>");
    await Promise.all([servePod(machine, edge), servePod(machine, admitter)]);
    expect((await send(machine.urlOf(8787), "/.surgegate/rooms/sale/logo")).body).toBe("<svg/>");

    rmSync(logo);
    const pod = containerOf(admitter);
    const env = { ...pod.env, SURGEGATE_TOKEN: tokens.viewer };
    const status = () => machine.run({ ...pod, env, args: ["status"] }).catch((failed) => failed);
    await expect
      .poll(async () => (await status()).stdout)
      .toMatch(/worker \(sale\) .* not compared/);
  });
});
