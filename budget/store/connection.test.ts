import { expect, it, onTestFinished } from "vitest";
import { startRedis } from "../../tools/stack/redis.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { RedisConnection } from "./connection.ts";

it("signs in as the URL's or the config's user, with the password from the environment", async () => {
  const folder = scratchFolder();
  const users = "--user default off --user app on >p@ss ~* &* +@all".split(" ");
  const { port, stop } = await startRedis({ dataDir: folder.path, args: users });
  onTestFinished(() => stop().then(folder.remove));

  const inEnvironment = { SURGEGATE_REDIS_PASSWORD: "p@ss" };
  const ways = [
    [{ url: `redis://app@127.0.0.1:${port}` }, inEnvironment],
    [{ url: `redis://127.0.0.1:${port}/2`, username: "app" }, inEnvironment],
  ];
  for (const [config, environment] of ways) {
    const log = createLogger("test", "silent");
    const redis = new RedisConnection({ config, secrets: new Secrets(environment), log });
    onTestFinished(() => redis.close());
    await expect.poll(() => redis.isReady).toBe(true);
    expect(await redis.info()).toContain("role:master");
    expect(redis.server).toEqual({ host: "127.0.0.1", port });
  }
});
