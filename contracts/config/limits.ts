import { z } from "zod";
import { quantity } from "./values.ts";

const MAX_RATE = 1_000_000_000;
const rate = quantity.pipe(z.number().min(0.000001).max(MAX_RATE));
const burst = quantity.pipe(z.number().min(1).max(MAX_RATE));

export const limitsSchema = z.strictObject({
  requestsPerSecond: rate
    .prefault(5000)
    .describe("Gated requests of any class, over all Envoys. The burst is one second's worth."),
  perPass: z
    .strictObject({
      perSecond: rate.prefault(20).describe("Sustained requests a second for one pass."),
      burst: burst.prefault(100).describe("Requests that one pass may make at once."),
    })
    .prefault({})
    .describe("The limit on each pass, in each Envoy."),
});

const port = z.int().min(1).max(65535);
const kubernetesName = z.string().regex(/^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/, {
  error: "a Kubernetes name has lower-case letters, digits, - and .",
});

const listenSchema = z.strictObject({
  host: z
    .union([z.ipv4(), z.ipv6()], { error: "expected an address, such as 127.0.0.1 or 0.0.0.0" })
    .default("127.0.0.1")
    .describe("The address that Envoy listens on."),
  port: port.default(10000).describe("The port that Envoy listens on."),
  adminPort: port.default(9901).describe("The port of Envoy's admin interface, on loopback."),
});

const istioSchema = z.strictObject({
  namespace: kubernetesName.default("istio-system").describe("The gateway pods' namespace."),
  selector: z
    .record(z.string(), z.string())
    .refine((labels) => Object.keys(labels).length > 0, { error: "name at least one label" })
    .default({ istio: "ingressgateway" })
    .describe("The gateway pods' labels."),
});

const envoyGatewaySchema = z.strictObject({
  namespace: kubernetesName.default("default").describe("The Gateway's namespace."),
  gateway: kubernetesName.default("eg").describe("The Gateway's name."),
  gatewayClass: kubernetesName
    .optional()
    .describe("With mergeGateways: the GatewayClass, which the policy then targets."),
  listeners: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("Envoy's names for the listeners to guard. Absent: no policy is rendered."),
  proxyNamespace: kubernetesName
    .default("envoy-gateway-system")
    .describe("The proxy pods' namespace."),
});

const proxy = z.union(
  [z.enum(["cloudflare", "private"]), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  { error: "expected cloudflare, private, an address, or a range such as 203.0.113.0/24" },
);

/** How the filter behaves in Envoy, and how it gets there. */
export const filterSchema = z.strictObject({
  requirePass: z.boolean().default(true).describe("false: shed load, with no waiting room."),
  trustedProxies: z
    .array(proxy)
    .max(1000)
    .default(["cloudflare", "private"])
    .describe(
      "Proxies whose X-Forwarded headers Envoy trusts: addresses, ranges, cloudflare or private.",
    ),
  caFile: z
    .string()
    .min(1)
    .default("/etc/ssl/certs/ca-certificates.crt")
    .describe("The certificates that Envoy trusts for an https backend or admitter, on its disk."),
  wasmPath: z
    .string()
    .min(1)
    .optional()
    .describe("Where Envoy finds the module. Default: filter.wasm in its working folder."),
  listen: listenSchema.prefault({}).describe("Where the rendered envoy.yaml listens."),
  secretName: kubernetesName
    .default("surgegate")
    .describe("The Kubernetes Secret with the keys, in the proxy pods' namespace."),
  istio: istioSchema.prefault({}).describe("Where the Istio resources apply."),
  envoyGateway: envoyGatewaySchema
    .prefault({})
    .describe("Where the Envoy Gateway resources apply."),
});
