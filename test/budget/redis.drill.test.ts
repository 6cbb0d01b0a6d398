import { aptRedis } from "../../tools/programs/redis.ts";
import { describeFailovers } from "./drills/failover-suite.ts";

describeFailovers("Redis", aptRedis);
