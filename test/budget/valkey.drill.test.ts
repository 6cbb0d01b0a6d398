import { condaValkey } from "../../lab/programs/redis.ts";
import { describeFailovers } from "./drills/failover-suite.ts";

describeFailovers("Valkey", condaValkey);
