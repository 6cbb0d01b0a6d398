// Each store runs with a certificate from a private CA, and demands one from its clients.
import { randomUUID } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createConnection } from "mysql2/promise";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { kafkaPublisher } from "../../budget/ledger/events/kafka.ts";
import { migrationState, redisInfo } from "../../budget/ledger/index.ts";
import { dumpQuery } from "../../reconcile/read/mapped/query/dump.ts";
import { Secrets } from "../../service/secrets.ts";
import { storeTls } from "../../service/stores/tls.ts";
import { startChild } from "../../tools/programs/child.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { findRedis } from "../../tools/programs/redis.ts";
import { startKafka } from "../../tools/stack/kafka.ts";
import { startMysql } from "../../tools/stack/mysql.ts";
import { giveToPostgres, startPostgres } from "../../tools/stack/postgres.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { askPostgres } from "../support/postgres.ts";
import { install, makeCertificates } from "./certificates.ts";

const UNTRUSTED = /self-signed certificate|unable to verify/;
const WRONG_NAME = "IP: 127.0.0.1 is not in the cert's list";

const cleanUp = new AsyncDisposableStack();
const newFolder = () => cleanUp.use(scratchFolder()).path;
let certs;
beforeAll(async () => {
  certs = await makeCertificates(newFolder());
});
afterAll(() => cleanUp.disposeAsync());

/** "connected", or why not. */
const outcomeOf = (attempt) =>
  attempt.then(
    () => "connected",
    (error) => error.message,
  );

/** `connect` must work with the store's three secrets, and not with another CA or no certificate. */
async function expectMutualTls(store, connect, { withoutCertificate, more = {} }) {
  const outcome = (options) =>
    expect.poll(() => outcomeOf(connect(certs.secretsOf(store, { ...options, more }))));
  await outcome({}).toBe("connected");
  await outcome({ trusting: certs.otherCa }).toMatch(UNTRUSTED);
  await outcome({ hasCertificate: false }).toMatch(withoutCertificate);
}

it("says what is wrong with a certificate's secrets", () => {
  const [ca, cert, key] = ["CA", "CERT", "KEY"].map((part) => `SURGEGATE_KAFKA_TLS_${part}`);
  const given = (environment) => () => storeTls("KAFKA", new Secrets(environment));
  const certificate = { [`${cert}_FILE`]: certs.client.cert };
  expect(given({})()).toBeUndefined();
  expect(given({ [ca]: certs.ca.cert })).toThrow(`a path goes in ${ca}_FILE`);
  expect(given(certificate)).toThrow(`set both ${cert} and ${key}`);
  expect(given({ ...certificate, [`${key}_FILE`]: certs.ca.key })).toThrow("and its own key");
});

describe("Redis", () => {
  const withoutCertificate = /certificate required|EPIPE|ECONNRESET/;
  const connectTo = (redis) => (secrets) => redisInfo({ config: { redis }, secrets });
  const tlsArgs = (port, { cert, key }) =>
    Object.entries({
      port: 0,
      "tls-port": port,
      "tls-cert-file": cert,
      "tls-key-file": key,
      "tls-ca-cert-file": certs.ca.cert,
      "tls-replication": "yes",
    }).flatMap(([name, value]) => [`--${name}`, String(value)]);

  async function startWith(certificate) {
    const port = await freePort();
    const redis = await startRedis({
      dataDir: newFolder(),
      port,
      args: tlsArgs(port, certificate),
    });
    onTestFinished(() => redis.stop("SIGKILL"));
    return redis;
  }

  async function startSentinelOf(master) {
    const [port, folder] = [await freePort(), newFolder()];
    const file = join(folder, "sentinel.conf");
    const monitor = `sentinel monitor main 127.0.0.1 ${master.port} 1`;
    writeFileSync(file, `bind 127.0.0.1\ndir "${folder}"\n${monitor}\n`);
    const args = [file, "--sentinel", ...tlsArgs(port, certs.forAddress)];
    const isReady = { prints: "+monitor" };
    const sentinel = await startChild({ ...(await findRedis()), name: "Sentinel", args, isReady });
    onTestFinished(() => sentinel.stop("SIGKILL"));
    return { sentinels: [`127.0.0.1:${port}`], name: "main" };
  }

  it("takes a private CA and a client certificate, directly and through Sentinel", async () => {
    const redis = await startWith(certs.forAddress);
    for (const config of [{ url: redis.url }, await startSentinelOf(redis)]) {
      await expectMutualTls("REDIS", connectTo(config), { withoutCertificate });
    }
  });

  it("is refused if its certificate names another server", async () => {
    const redis = await startWith(certs.forLocalhost);
    const url = redis.url.replace("redis:", "rediss:");
    for (const connect of [connectTo({ url }), connectTo(await startSentinelOf(redis))]) {
      await expect.poll(() => outcomeOf(connect(certs.secretsOf("REDIS")))).toMatch(WRONG_NAME);
    }
  });
});

const PASSWORD = "p@ss:w#rd";
const withPassword = (url) => url.replace("@", `:${encodeURIComponent(PASSWORD)}@`);

const connectToBooks = (url) => (secrets) =>
  migrationState({ config: { database: { url } }, dataDir: newFolder(), secrets });

function query(secrets) {
  const window = { secrets, fromMs: 0, toMs: 0, timeZone: "UTC" };
  return dumpQuery({ query: "SELECT 1" }, window, join(newFolder(), "rows.csv"));
}
const queryAt = (url) => query(new Secrets({ SURGEGATE_PAYMENTS_URL: withPassword(url) }));

/** Checks the ledger's connection and reconciliation's. `useCertificate` changes the server's. */
async function expectSqlOverTls({ url, urlWithTls, withoutCertificate, useCertificate }) {
  const books = { more: { SURGEGATE_DATABASE_PASSWORD: PASSWORD }, withoutCertificate };
  const payments = { more: { SURGEGATE_PAYMENTS_URL: withPassword(url) }, withoutCertificate };
  await expectMutualTls("DATABASE", connectToBooks(url), books);
  await expectMutualTls("PAYMENTS", query, payments);
  await queryAt(urlWithTls);

  await useCertificate(certs.forLocalhost);
  for (const connect of [
    () => connectToBooks(url)(certs.secretsOf("DATABASE", books)),
    () => query(certs.secretsOf("PAYMENTS", payments)),
    () => queryAt(urlWithTls),
  ]) {
    await expect.poll(() => outcomeOf(connect())).toMatch(WRONG_NAME);
  }
}

function serverCertificateIn(folder) {
  const files = { cert: join(folder, "server.crt"), key: join(folder, "server.key") };
  install(certs.forAddress, files);
  return files;
}

it("MySQL takes a private CA and a client certificate, and must be certified for its IP address", async () => {
  const dataDir = newFolder();
  const files = serverCertificateIn(dataDir);
  const args = [`--ssl-ca=${certs.ca.cert}`, `--ssl-cert=${files.cert}`, `--ssl-key=${files.key}`];
  const mysql = await startMysql({ dataDir, args });
  onTestFinished(() => mysql.stop("SIGKILL"));
  const admin = await createConnection(mysql.url);
  onTestFinished(() => admin.destroy());
  await admin.query("create user surgegate identified by ? require x509", [PASSWORD]);
  await admin.query("grant all on surgegate.* to surgegate");

  const url = mysql.url.replace("root@", "surgegate@");
  const ssl = JSON.stringify(storeTls("PAYMENTS", certs.secretsOf("PAYMENTS")));
  await expectSqlOverTls({
    url,
    urlWithTls: `${url}?ssl=${encodeURIComponent(ssl)}`,
    withoutCertificate: "Access denied",
    async useCertificate(certificate) {
      install(certificate, files);
      await admin.query("alter instance reload tls");
    },
  });
});

it("PostgreSQL takes a private CA, a client certificate and a password", async () => {
  const dataDir = newFolder();
  const files = serverCertificateIn(dataDir);
  const [ca, rules] = [join(dataDir, "ca.crt"), join(dataDir, "hba.conf")];
  copyFileSync(certs.ca.cert, ca);
  writeFileSync(
    rules,
    `host all postgres 127.0.0.1/32 trust
    hostssl all surgegate 127.0.0.1/32 scram-sha-256 clientcert=verify-full\n`,
  );
  for (const file of [files.cert, files.key, ca, rules]) await giveToPostgres(file);
  const tls = { ssl: "on", ssl_ca_file: ca, ssl_cert_file: files.cert, ssl_key_file: files.key };
  const postgres = await startPostgres({ dataDir, settings: { ...tls, hba_file: rules } });
  onTestFinished(() => postgres.stop("SIGQUIT"));
  await askPostgres(postgres.url, `create user surgegate password '${PASSWORD}'`);

  const url = postgres.url.replace("postgres@", "surgegate@");
  await expect(connectToBooks(url)(certs.secretsOf("DATABASE"))).rejects.toThrow(
    "PostgreSQL asks for a password: set SURGEGATE_DATABASE_PASSWORD",
  );
  const { cert, key } = certs.client;
  await expectSqlOverTls({
    url,
    urlWithTls: `${url}?sslmode=require&sslrootcert=${ca}&sslcert=${cert}&sslkey=${key}`,
    withoutCertificate: "requires a valid client certificate",
    async useCertificate(certificate) {
      install(certificate, files);
      for (const file of Object.values(files)) await giveToPostgres(file);
      await askPostgres(postgres.url, "select pg_reload_conf()");
    },
  });
});

it("Kafka takes a private CA and a client certificate", { timeout: 300_000 }, async () => {
  const dataDir = newFolder();
  const keyAndCert = join(dataDir, "broker.pem");
  const { key, cert } = certs.forAddress;
  writeFileSync(keyAndCert, Buffer.concat([readFileSync(key), readFileSync(cert)]));
  const kafka = await startKafka({ dataDir, tls: { ca: certs.ca.cert, keyAndCert } });
  onTestFinished(() => kafka.stop("SIGKILL"));

  async function publish(secrets) {
    const publisher = kafkaPublisher({ brokers: kafka.brokers, topic: "events" }, secrets);
    const event = { type: "CampaignClosedEvent", event_id: randomUUID() };
    await publisher.publish([event]).finally(() => publisher.close());
  }
  await expectMutualTls("KAFKA", publish, { withoutCertificate: /^Kafka: / });
});
