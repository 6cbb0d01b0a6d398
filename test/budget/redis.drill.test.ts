import { aptRedis } from "../../lab/programs/redis.ts";
import { describeFailovers } from "./drills/failover-suite.ts";

describeFailovers("Redis", aptRedis);
