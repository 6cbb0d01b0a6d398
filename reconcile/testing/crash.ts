// Starts a run, and kills its own process when the run reaches the given stage.
import { Secrets } from "../../service/secrets.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { reconcile } from "../index.ts";

const { input, folder, dataDir, environment, day, stage } = JSON.parse(process.argv[2]);
await reconcile({
  loaded: loadedConfig(input, folder),
  secrets: new Secrets(environment),
  dataDir,
  day,
  onProgress: (doing) => doing.endsWith(stage) && process.kill(process.pid, "SIGKILL"),
});
