import { condaValkey } from "../../tools/programs/redis.ts";
import { describeFailovers } from "./drills/failover-suite.ts";

describeFailovers("Valkey", condaValkey);
